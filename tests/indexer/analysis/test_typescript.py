"""The modules and scopes of TypeScript and JavaScript."""

import pytest

from tests.indexer.analysis.marked import check


def test_barrels_defaults_and_namespaces():
    check("""
    --- lib/math.ts
    export const add = (a: number) => a
    export default function main() {}
    function hidden() {}
    export { hidden as shown }
    --- lib/text.ts
    export default () => {}
    export namespace Case { export function upper() {} }
    --- lib/index.ts
    export * from "./math.js"
    export * as text from "./text"
    export { default as run } from "./math"
    export type * from "./text"
    --- app.ts
    import main from "./lib/math"
    import nameless from "./lib/text"
    import * as lib from "./lib"
    import { add as plus, run, text, hidden } from "./lib"
    main(run())             //> calls lib.math.main
    nameless()              //> calls lib.text.default
    plus(1)                 //> calls lib.math.add
    lib.shown()             //> calls lib.math.hidden
    text.Case.upper()       //> calls lib.text.Case.upper
    hidden()
    async function lazy() {
      const { add } = await import("./lib")
      add(1)                                        //> calls lib.math.add
      import("./lib").then((m) => m.shown())        //> calls lib.math.hidden
    }
    """)


def test_commonjs():
    check("""
    --- one.js
    function Queue() { this.clear() }               //> calls one.Queue.clear
    Queue.prototype.clear = function () {}
    Queue.prototype.push = function () { this.clear() }     //> calls one.Queue.clear
    module.exports = Queue
    module.exports.version = () => 1
    --- two.js
    function helper() {}
    module.exports = { helper, inline() {} }
    --- three.js
    var app = exports = module.exports = {}
    app.use = function () {}
    app.listen = function () { this.use() }         //> calls three.app.use
    --- main.js
    const Queue = require("./one")
    const { helper } = require("./two")
    const two = require("./two")
    new Queue().push()          //> calls one.Queue, calls one.Queue.push
    Queue.version()             //> calls one.version
    helper.call(null)           //> calls two.helper
    two.inline()                //> calls two.default.inline
    require("./three").use()    //> calls three.app.use
    --- modern.mjs
    import Queue from "./one.js"
    import { helper } from "./two.js"
    helper(new Queue())         //> calls two.helper, calls one.Queue
    """)


def test_path_aliases_come_through_extends_and_comments():
    check("""
    --- tsconfig.base.json
    { // The app's own modules.
      "compilerOptions": { "baseUrl": ".", "paths": { "@/*": ["src/*"], "@db": ["src/db"], }, },
    }
    --- web/tsconfig.json
    { "extends": "../tsconfig.base" }
    --- src/db/index.ts
    export function open() {}
    --- web/page.ts
    import { open as a } from "@/db"
    import { open as b } from "@db"
    import { open as c } from "src/db"
    import { open as d } from "db"
    a()     //> calls src.db.open
    b()     //> calls src.db.open
    c()     //> calls src.db.open
    d()
    """)


def test_workspace_packages_lead_to_their_sources():
    check("""
    --- core/package.json
    { "name": "@shop/core", "imports": { "#tax": "./src/tax.ts" },
      "exports": { ".": { "types": "./dist/main.d.ts" }, "./*": "./dist/esm/*.js" } }
    --- core/src/main.ts
    export { rate } from "#tax"
    --- core/src/tax.ts
    export function rate() {}
    --- web/app.ts
    import { rate } from "@shop/core"
    import * as tax from "@shop/core/tax"
    rate()          //> calls core.src.tax.rate
    tax.rate()      //> calls core.src.tax.rate
    """)


@pytest.mark.parametrize(
    "text",
    ["{", "[]", '{"extends": "./tsconfig.json", "compilerOptions": {"paths": 1}, "exports": 2}'],
)
@pytest.mark.parametrize("name", ["tsconfig.json", "package.json"])
def test_a_broken_configuration_is_ignored(name, text):
    check(f"--- {name}\n{text}\n--- a.ts\nimport 'b'\nfunction f() {{}}\nf() //> calls a.f\n")


def test_scopes_hoist_and_shadow():
    check("""
    --- m.ts
    work()                              //> calls m.work
    export function work() {}
    function a(work) { work() }
    function b({ work }) { work() }
    function c(list) {
      for (const work of list) work()
      work()                            //> calls m.work
      const inner = () => later()       //> calls m.c.later
      function later() {}
    }
    """)


def test_globals_are_seen_by_scripts_alone():
    check("""
    --- a.js
    function test() {}
    --- b.js
    test()          //> calls a.test
    --- env.d.ts
    declare function track(): void
    --- module.ts
    export {}
    test()
    track()         //> calls env.track
    """)


def test_classes_and_interfaces():
    check("""
    --- m.ts
    interface Named { name(): string }
    interface Shape extends Named { area(): number }    //> inherits m.Named
    abstract class Base implements Shape {              //> implements m.Shape
      abstract area(): number                           //> overrides m.Shape.area
      name() { return this.#secret() }    //> overrides m.Named.name, calls m.Base.#secret
      #secret() {}
      static make() { return new this() }               //> calls m.Base
    }
    class Square extends Base {                         //> inherits m.Base
      constructor() { super() }                         //> calls m.Base
      area = () => super.name()           //> overrides m.Base.area, calls m.Base.name
    }
    const dot: Named = { name: () => "" } //> overrides m.Named.name
    Square.make().area()                  //> calls m.Base.make, calls m.Square.area
    """)


def test_a_type_and_a_value_may_share_a_name():
    check("""
    --- m.ts
    export interface Pipe { push(): void }
    export const Pipe = { of(): Pipe {} }
    --- app.ts
    import { Pipe } from "./m"
    Pipe.of().push()    //> calls m.Pipe.of, calls m.Pipe.push
    function local() {
      const pipe = Pipe.of()    //> calls m.Pipe.of
      type pipe = string
      pipe.push()               //> calls m.Pipe.push
    }
    """)


def test_jsx_calls_components_and_refers_to_their_properties():
    check("""
    --- ui.tsx
    import React, { memo } from "react"
    export class Item { push() {} }
    interface Props { onPick(item: Item): void }        //> references ui.Item
    const Plain: React.FC<Props> = () => <div />        //> references ui.Props
    export const List = memo(Plain)                     //> references ui.Plain
    export function div() {}
    --- app.tsx
    import { List, div } from "./ui"
    const App = () => (
      <div>
        <List                           //> calls ui.List, calls ui.Plain
          onPick={(i) => i.push()}      //> references ui.Props.onPick, calls ui.Item.push
        ></List></div>                  //> references ui.List
    )
    """)


def test_an_unknown_receiver_is_a_guess_only_for_a_rare_name():
    check("""
    --- m.ts
    import outside from "outside"
    class Store { get() {} compact() {} }
    function use(thing: any) {
      thing.compact()       //> calls? m.Store.compact
      thing.get()
      outside.compact()
    }
    """)


def test_syntax_newer_than_the_grammar_is_read():
    check("""
    --- m.ts
    class Box<in out T> { push() {} }
    interface Make {
      (): Box<number>
      // With an item.
      <T>(item: T): Box<T>
    }
    export function use(make: Make) { make(1).push() }  //> calls m.Box.push
    """)
