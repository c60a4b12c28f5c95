"""How a TypeScript receiver comes by its type."""

from textwrap import dedent

from tests.indexer.analysis.marked import check

LIBRARY = """\
--- lib.ts
export class Cat { pop() {} }
export class Dog { pop() {} }
--- m.ts
import { Cat, Dog } from "./lib"
"""


def check_with_pets(source):
    """`pop` is never guessed, so each of its edges comes from a type."""
    check(LIBRARY + dedent(source))


def test_annotations_and_assertions():
    check_with_pets("""
    type Home = { cat: Cat } & { dog?: Dog }
    declare function adopt(): Promise<Dog>
    function f(a: Cat | null, { dog }: Readonly<Home>, c: Home["cat"], x: any) {
      a?.pop()              //> calls lib.Cat.pop
      dog!.pop()            //> calls lib.Dog.pop
      c.pop();              //> calls lib.Cat.pop
      (x as Dog).pop()      //> calls lib.Dog.pop
      x.pop()
    }
    function g(d: Awaited<ReturnType<typeof adopt>>, kind: typeof Cat) {
      d.pop()               //> calls lib.Dog.pop
      new kind().pop()      //> calls lib.Cat, calls lib.Cat.pop
    }
    """)


def test_fields_getters_and_parameter_properties():
    check_with_pets("""
    class Home {
      made = new Cat()      //> calls lib.Cat
      constructor(private given: Dog) {}
      get computed() { return this.made }
      use() {
        this.given.pop()                        //> calls lib.Dog.pop
        const later = () => this.computed.pop() //> calls lib.Cat.pop
      }
    }
    --- plain.js
    import { Dog } from "./lib"
    class Yard {
      constructor() { this.dog = new Dog() }    //> calls lib.Dog
      use() { this.dog.pop() }                  //> calls lib.Dog.pop
    }
    """)


def test_a_bare_let_takes_what_is_assigned():
    check_with_pets("""
    describe("pets", () => {
      let pet
      it("pops", () => pet.pop())               //> calls lib.Cat.pop
      beforeEach(() => { pet = new Cat() })     //> calls lib.Cat
    })
    """)


def test_generics_and_this():
    check_with_pets("""
    class Box<T> {
      constructor(item: T) {}
      open(): T {}
      same(): this {}
    }
    class Kennel extends Box<Dog> { pop() {} }
    declare function build<T>(kind: new () => T): T
    declare function inject<T>(): T
    async function f(kennel: Kennel, cat: Cat) {
      kennel.open().pop()           //> calls m.Box.open, calls lib.Dog.pop
      kennel.same().pop()           //> calls m.Box.same, calls m.Kennel.pop
      new Box(cat).open().pop()     //> calls m.Box, calls m.Box.open, calls lib.Cat.pop
      build(Dog).pop()              //> calls m.build, calls lib.Dog.pop
      inject<Cat>().pop()           //> calls m.inject, calls lib.Cat.pop
      const load = async () => cat;
      (await load()).pop()          //> calls m.f.load, calls lib.Cat.pop
    }
    """)


def test_callbacks_take_their_parameters_from_the_callee():
    check_with_pets("""
    type Handler<T> = (pet: T) => void
    interface Route {
      (handler: Handler<Cat>): void
      (path: string, ...handlers: Handler<Dog>[]): void
    }
    declare function watch(options: { on: Handler<Cat> }): void
    declare function each<T>(items: T[], visit: Handler<T>): void
    const stated: Handler<Dog> = (d) => d.pop()         //> calls lib.Dog.pop
    const made = (): Handler<Cat> => (c) => c.pop()     //> calls lib.Cat.pop
    function f(route: Route, dogs: Dog[]) {
      route((c) => c.pop())                 //> calls lib.Cat.pop
      route("/", (d) => d.pop())            //> calls lib.Dog.pop
      watch({ on(c) { c.pop() } })          //> calls m.watch, calls lib.Cat.pop
      each(dogs, (d) => d.pop())            //> calls m.each, calls lib.Dog.pop
    }
    """)


def test_containers_pass_their_items_on():
    check_with_pets("""
    function f(cats: Cat[], dogs: Map<string, Dog>, both: [Cat, Dog], by: Record<string, Cat>) {
      cats.pop()
      cats.filter(Boolean)[0].pop()                 //> calls lib.Cat.pop
      cats.map(() => both[1]).at(0).pop()           //> calls lib.Dog.pop
      for (const [, dog] of dogs) dog.pop()         //> calls lib.Dog.pop
      Object.values(by).forEach((c) => c.pop())     //> calls lib.Cat.pop
      by.felix.pop()                                //> calls lib.Cat.pop
    }
    """)


def test_instanceof_and_guards_narrow():
    check_with_pets("""
    declare function isDog(x: unknown): x is Dog
    function f(x: unknown) {
      if (x instanceof Cat) x.pop()     //> calls lib.Cat.pop
      x.pop()
      if (!isDog(x)) return             //> calls m.isDog
      x.pop()                           //> calls lib.Dog.pop
    }
    """)


def test_object_literals_and_factories():
    check_with_pets("""
    const api = { pop() { this.push() }, push: () => {} }   //> calls m.api.push
    function create(cat: Cat) {
      return { ...api, cat, shift() {} }
    }
    const made = create(null)   //> calls m.create
    made.pop()                  //> calls m.api.pop
    made.cat.pop()              //> calls lib.Cat.pop
    made.shift()                //> calls m.create.shift
    """)


def test_react_hooks_keep_types():
    check_with_pets("""
    import { createContext, useContext, useRef, useState } from "react"
    const Pet = createContext<Cat | null>(null)
    function useIt() {
      useContext(Pet).pop()                         //> calls lib.Cat.pop
      useRef<Dog>().current.pop()                   //> calls lib.Dog.pop
      const [dog] = useState(() => new Dog())       //> calls lib.Dog
      dog.pop()                                     //> calls lib.Dog.pop
    }
    """)


def test_a_promise_with_extras_is_awaited_to_its_result():
    check_with_pets("""
    async function f(later: Cat & Promise<Dog>) {
      later.pop();          //> calls lib.Cat.pop
      (await later).pop()   //> calls lib.Dog.pop
    }
    """)


def test_jsdoc_types_count_in_javascript():
    check_with_pets("""
    --- plain.js
    import { Cat } from "./lib"
    /**
     * @param {?Cat} cat
     * @param {Array<import("./lib").Dog>} [dogs]
     * @returns {Cat[]}
     */
    export function herd(cat, dogs = []) {
      cat.pop()         //> calls lib.Cat.pop
      dogs[0].pop()     //> calls lib.Dog.pop
    }
    herd()[0].pop()     //> calls plain.herd, calls lib.Cat.pop
    class Yard {
      constructor() {
        /** @type {Cat | undefined} */
        this.cat = undefined
        this.cat.pop()  //> calls lib.Cat.pop
      }
    }
    """)
