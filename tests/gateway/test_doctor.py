import json

from firsthand.home import AUTHORITY


def findings(firsthand, level):
    done = firsthand.cli("doctor", "--json")
    report = json.loads(done.stdout)
    assert report["healthy"] == (done.returncode == 0)
    assert all(each["fix"] for each in report["findings"] if each["level"] != "ok")
    return {each["check"]: each for each in report["findings"] if each["level"] == level}


def test_each_finding_goes_when_its_fix_is_applied(firsthand, tmp_path):
    firsthand.environment |= {"HOME": str(tmp_path)}
    firsthand.client().remember("The ledger closes on the third")
    firsthand.home.chmod(0o755)
    warnings = findings(firsthand, "warning")
    assert set(warnings) == {"permissions", "backup", "hosts"}
    assert warnings["permissions"]["fix"] == f"chmod 700 {firsthand.home}"

    firsthand.home.chmod(0o700)
    firsthand.client().backup()
    firsthand.text("setup", "codex", "--yes")
    assert findings(firsthand, "warning") == {}

    firsthand.stop()
    (firsthand.home / "memory/memory.sqlite3").write_bytes(b"not a database" * 1000)
    assert "restore" in findings(firsthand, "problem")["store"]["fix"]
    firsthand.client().restore()
    assert findings(firsthand, "problem") == {}
    assert firsthand.client().status().services[AUTHORITY].facts["memories"] == 1


def test_a_broken_config_is_the_only_finding(firsthand):
    firsthand.configure("[identity\n")
    assert "line 1" in findings(firsthand, "problem")["config"]["detail"]
