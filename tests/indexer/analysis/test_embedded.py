"""Code in components, notebooks and scripts has its edges at the file's own lines."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firsthand_indexer.analysis.parsing import language_of, parse
from firsthand_indexer.answers.anchors import fingerprints
from tests.harness import commit, write
from tests.indexer.analysis.marked import check, project_of, symbols
from tests.indexer.answers.graph.asking import asking
from tests.indexer.indexing import places

SHOP = """
        --- shop.ts
        export class Item { price() {} }
        export function load(): Item[] {}
        export function euros(n) {}
        --- Row.vue
        <template><td/></template>
"""


def test_vue_with_script_setup():
    check(f"""{SHOP}
        --- Basket.vue
        <template>
          <!-- {{{{ euros(1) }}}} -->
          <ul v-if="1 < euros(é)">  //> calls shop.euros
            <li v-for="(item, euros) in items" :key="item.price()">  //> calls shop.Item.price
              {{{{ euros(1) }}}} <br>
            </li>
            <order-row v-slot="{{ pay }}" @done="pay" />  //> calls Row.Row
            <button title="euros(2)" @click.stop="pay">  //> calls Basket.pay
              {{{{ 1 < 2 && euros(3) }}}}  //> calls shop.euros
            </button>
          </ul>
        </template>
        <script setup lang="ts">
        import OrderRow from "./Row.vue"
        import {{ euros, load, type Item }} from "./shop"
        const items: Item[] = load()  //> calls shop.load
        function pay() {{}}
        </script>
        <docs><Row/> {{{{ euros(4) }}}}</docs>
        <style>a {{ top: euros(5) }}</style>
    """)


def test_vue_with_options_and_a_component_registered_elsewhere():
    check(f"""{SHOP}
        --- order-list/index.vue
        <template>
          <Row @pick="pick($event)"/>  //> calls? Row.Row, calls order-list.OrderList.pick
        </template>
        <script>
        export default {{
          created() {{ this.pick() }},  //> calls order-list.OrderList.pick
          watch: {{ pick() {{}} }},
          methods: {{ pick: function () {{}} }},
        }}
        </script>
    """)


def test_svelte():
    check(f"""{SHOP}
        --- +page.svelte
        <script lang="ts">
          import Row from "./Row.vue"
          import {{ euros, load }} from "./shop"
        </script>
        <p>Don't {{euros("}}")}}</p>  //> calls shop.euros
        {{#each load() as item, at (at)}}  //> calls shop.load
          {{@const price = item.price()}}  //> calls shop.Item.price
          <Row {{price}} {{...item}}/>  //> calls Row.Row
          <i on:pick={{() => 1 > euros()}}/>  //> calls shop.euros
        {{:else}}
          <a class="a {{euros(1)}}">  //> calls shop.euros
          <b use:euros>  //> calls shop.euros
        {{/each}}
        {{#await later then euros}}{{euros()}}{{/await}}
        {{#snippet cell(n)}}<td/>{{/snippet}}
        {{#if a}}{{:else if b}}{{@render cell(1)}}{{/if}}  //> calls +page.Page.cell
    """)


def test_astro():
    check(f"""{SHOP}
        --- list.astro
        ---
        import Row from "./Row.vue"
        import {{ euros, load }} from "./shop"
        const items = load()  //> calls shop.load
        ---
        <Row total={{euros(1)}} title="{{euros(2)}}"/>  //> calls Row.Row, calls shop.euros
        {{items.map((item) => <li>Isn't {{item.price()}}</li>)}}  //> calls shop.Item.price
        <script>
        import {{ load as again }} from "./shop"
        again()  //> calls shop.load
        </script>
    """)


def test_a_component_spans_its_file():
    found = symbols("--- A.vue\n<template>\n{{ b }}\n</template>\n<script>\nlet b\n</script>\n")
    spans = {name: (each.start_line, each.end_line) for name, each in found.items()}
    assert spans == {"A": (1, 6), "A.A": (1, 6), "A.b": (5, 5)}


def notebook(*cells, language="python", **options):
    cells = [{"cell_type": kind, "source": source} for kind, source in cells]
    return json.dumps(
        {"cells": cells, "metadata": {"kernelspec": {"language": language}}}, **options
    )


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("as_lines", [True, False])
def test_a_notebook_has_its_calls_where_the_json_has_their_names(indent, as_lines):
    cells = [
        ("markdown", "tidy(0)"),
        ("code", '%pip install x\nfrom prep import tidy\nif "é\\"":\n    !ls\n    tidy(1)'),
        ("code", "%%bash\ntidy(0)"),
        ("code", "%%time\nx = !ls\n%timeit -n 3 tidy(2)\ntidy?"),
    ]
    cells = [(kind, text.splitlines(True) if as_lines else text) for kind, text in cells]
    text = notebook(*cells, indent=indent)
    project = project_of({"study.ipynb": text, "prep.py": "def tidy(n): ..."})
    calls = [each for each in project.resolve("study.ipynb").edges if each.kind == "calls"]
    assert not project.files["study.ipynb"].notes
    lines = text.split("\n")
    assert [lines[each.line - 1][each.column :][:7] for each in calls] == ["tidy(1)", "tidy(2)"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("{", "not a notebook"),
        ('{"cells": [1]}', "not a notebook"),
        (notebook(("code", "x <- 1"), language="R"), "a notebook in r"),
    ],
)
def test_a_notebook_that_cannot_be_read_says_why(text, reason):
    found = parse("a.ipynb", text.encode())
    assert found.skipped
    assert found.notes[0].startswith(reason)


@pytest.mark.parametrize(
    ("line", "language"),
    [
        ("#!/usr/bin/python3.12 -u", "python"),
        ("#!/usr/bin/env -S uv run --script", "python"),
        ("#! /usr/bin/env node\r", "typescript"),
        ("#!/usr/bin/env ruby", "ruby"),
        ("#!/bin/sh", None),
        ("#!/usr/bin/env python-config", None),
        ("python", None),
    ],
)
def test_a_first_line_tells_a_scripts_language(line, language):
    found = language_of("v1.2/run", f"{line}\n".encode())
    assert (found and found.name) == language


def test_scripts_and_base_settings_are_followed_as_they_come_and_go(tmp_path, home):
    script = "#!/usr/bin/env node\nimport { tidy } from 'kit'\ntidy()\n"
    files = {"bin/py": "#!/usr/bin/env python\nfrom prep import clean\nclean()\n", "bin/js": script}
    files |= {"prep.py": "def clean(): ...", "a.js": "export function tidy() {}", "LICENSE": "x"}
    commit(tmp_path, {**files, "tsconfig.json": '{"extends": "./base.json"}', "base.json": "{}"})
    with asking(home, tmp_path) as asker:
        assert [(e.symbol, e.line) for e in asker.callers("clean").results] == [("bin.py", 3)]
        assert asker.callers("tidy").total == 0
        write(tmp_path, {"base.json": '{"compilerOptions": {"paths": {"kit": ["./a.js"]}}}'})
        assert places(asker.callers("tidy").results) == ["bin/js:3"]
        write(tmp_path, {"bin/js": script.replace("node", "sh")})
        assert places(asker.callers("tidy").mentions) == ["bin/js:3", "bin/js:2"]


@pytest.mark.parametrize("constant", ["'" + "QUJD" * 600 + "'", "[" + "1," * 2000 + "]"])
def test_one_long_constant_does_not_make_a_file_minified(constant):
    check(f"--- a.py\ndef f(): ...\nDATA = {constant}\nf()  #> calls a.f\n")


def test_an_anchor_to_a_whole_component_has_the_fingerprint_of_plain_text():
    """That is what it had when components were not parsed."""
    content = b"<template><p/></template>\n<script>let a</script>\n"
    assert fingerprints.read("a.vue", content).digest("") == fingerprints.read(
        "a.txt", content
    ).digest("")


PIECES = [
    *"<>{}\"'`/=\n é",
    "{{",
    "}}",
    "<a ",
    "</a>",
    "<template>",
    "<script>",
    "</script>",
    "---\n",
]
PIECES += ['v-for="a in b"', "{#each a as b}", "{/each}", "<!--", "#x=", "{#await", "let:"]


@settings(max_examples=120, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25), st.sampled_from(["vue", "svelte", "astro"]))
def test_any_markup_is_read_and_its_places_lie_in_the_file(pieces, extension):
    text = "".join(pieces)
    found = parse(f"a.{extension}", text.encode())
    assert not found.skipped
    assert all(1 <= site[3] <= text.count("\n") + 1 for site in found.sites())


def test_erb_sees_helpers_and_its_controllers_variables():
    check("""
        --- app/models/order.rb
        class Order
          def total; end
        end
        class Refund
          def total; end
        end
        --- app/helpers/application_helper.rb
        module ApplicationHelper
          def euros(n); end
        end
        --- app/controllers/admin/orders_controller.rb
        class Admin::OrdersController
          def show
            @order = Order.new  #> calls app.models.order.Order
          end
        end
        --- app/views/admin/orders/show.html.erb
        <%# euros(0) %> <%% euros(0) %> euros(0)
        <% if @order -%>
          <p>é <%= euros(1) %></p>  #> calls app.helpers.application_helper.ApplicationHelper.euros
          <%== @order.total %>  #> calls app.models.order.Order.total
        <% end %>
    """)
