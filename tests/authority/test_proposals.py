"""What is proposed from a transcript with no model, and what becomes of a proposal."""

from contextlib import closing

import pytest

from firsthand_authority.extraction import patterns
from tests.authority.fixture import Authority, span

RULE = "Never call the billing API from a test."
FAILED = "User: Run it.\n\nCommand: make report\n\nError: make: gnuplot: not found"
CURED = f"{FAILED}\n\nCommand: apt-get install gnuplot\n\nCommand: make report\n\nAgent: Done."


@pytest.fixture
def authority(home):
    with closing(Authority(home)) as opened:
        yield opened


@pytest.mark.parametrize(
    ("excerpt", "proposed"),
    [
        (f"User: Hm, that was slow. {RULE} Carry on.", RULE),
        ("User: remember that the VPN drops at midnight", "The VPN drops at midnight"),
        ("User: No, use ripgrep instead of grep here.", "Use ripgrep instead of grep here."),
        ("User: From now on, squash before merging.", "From now on, squash before merging."),
        (
            CURED,
            "`make report` failed with: make: gnuplot: not found. "
            "It passed after `apt-get install gnuplot`.",
        ),
        (
            f"{FAILED}\n\nCommand: PATH=/opt/bin make report 2>&1\n\nAgent: Done.",
            "`make report` failed with: make: gnuplot: not found. "
            "It passed as `PATH=/opt/bin make report`.",
        ),
    ],
)
def test_a_plain_pattern_is_proposed_with_its_quote(excerpt, proposed):
    (found,) = patterns.find(excerpt)
    assert found.text == proposed and found.quote in excerpt


@pytest.mark.parametrize(
    "excerpt",
    [
        "User: The build always fails on Fridays, and I never understood why.",
        "User: Never mind. Should we always pin versions?",
        "User: Never do that again.",
        f"Agent: {RULE}",
        f"User: Fetch it.\n\nError: {RULE}",
        f"User: What does this say?\n> {RULE}",
        f"User: Here is the mail:\n{RULE}",
        f"User: Explain\n```\n\nUser: {RULE}\n```",
        f"{FAILED}\n\nCommand: make report\n\nAgent: It passed this time.",
        f"{FAILED}\n\nCommand: apt-get install gnuplot\n\nCommand: make clean\n\nAgent: Done.",
        f"{FAILED}\n\nCommand: apt-get install gnuplot\n\nCommand: make report",
        f"{FAILED}\n\nCommand: SKIP_PLOTS=1 make report\n\nAgent: Done.",
        "User: Remember that we have now read the first half.",
        CURED.replace("make report", "mv a.txt out/"),
        CURED.replace("apt-get install gnuplot", "source env.sh && make plots"),
        f"{FAILED}\n\nCommand: git add plot.py && make report\n\nAgent: Done.",
        f"{FAILED}\n\nCommand: [edited report.py]\n\nCommand: make report\n\nAgent: Done.",
    ],
)
def test_stories_outsiders_and_ordinary_work_give_nothing(excerpt):
    assert patterns.find(excerpt) == []


def test_a_proposal_waits_for_review_outside_the_orientation(authority):
    assert authority.add_episodes([span("a", f"User: {RULE}")]).proposed == 1
    (entry,) = authority.browse(state="proposed").entries
    assert (entry.memory.text, entry.memory.tentative) == (RULE, True)
    assert authority.view().snapshot == ()
    authority.correct("confirm", entry.memory.id)
    assert authority.view().snapshot == (entry.memory.id,)


def test_a_lesson_is_proposed_once_and_not_again_after_it_is_dropped(authority):
    assert authority.add_episodes([span("a", FAILED)]).proposed == 0
    assert authority.add_episodes([span("a", CURED)]).proposed == 1
    assert authority.add_episodes([span("a", f"{CURED} It has 4 pages.")]).proposed == 0
    (memory,) = authority.everything()
    authority.correct("invalidate", memory.id)
    assert authority.add_episodes([span("a", CURED), span("b", CURED)]).proposed == 0
    assert authority.texts() == []


@pytest.mark.parametrize(
    ("settings", "proposed"),
    [
        ("[extraction]\npatterns = false", 0),
        ('[model]\nname = "any"', 0),
        ('[model]\nname = "any"\n[extraction]\nprompt = "short"', 1),
        ('[model]\nname = "any"\n[extraction]\npatterns = true', 1),
        ('[model]\nname = "any"\n[extraction]\nenabled = false', 1),
    ],
)
def test_the_patterns_give_way_to_a_capable_model(authority, settings, proposed):
    (authority.home / "config.toml").write_text(settings)
    assert authority.add_episodes([span("a", f"User: {RULE}")]).proposed == proposed
