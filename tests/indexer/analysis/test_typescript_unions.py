"""Which declarations of a property a use in TypeScript refers to."""

from tests.indexer.analysis.marked import resolved, symbols

SHAPES = """
    --- a.tsx
    enum Kind { Dot, Line }
    interface Circle { kind: "circle"; size: number; isRound: true; sort: Kind.Dot }
    interface Square { kind: "square"; size: number; isRound: false; sort: Kind.Line }
    class Star { readonly kind = "star"; size = 1; isRound: false; sort: Kind.Line }
    interface Shapes { circle: Circle; square: Square; star: Star }
    type Shape = Shapes[keyof Shapes]
"""
ALL = "Circle Square Star"


def check_sizes(text, name="size"):
    """Each `//> A B` lists the types whose property the line's uses refer to, all resolved."""
    source = SHAPES + text
    lines = source.split("\n")[2:]
    expected = {
        n: line.partition("//> ")[2].split() for n, line in enumerate(lines, 1) if "//>" in line
    }
    found = {line: set() for line in expected}
    for edge in resolved(source)["a.tsx"].edges:
        owner, _, last = edge.target.partition("::")[2].rpartition(".")
        if last == name and edge.line in found and edge.confidence >= 0.8:
            found[edge.line].add(owner)
    assert found == {line: set(owners) for line, owners in expected.items()}


def test_a_tag_narrows_a_union():
    check_sizes(f"""
    function f(shape: Shape, box: {{ inner?: Shape }}) {{
      shape.size  //> {ALL}
      if (shape.kind === "circle") shape.size  //> Circle
      else if (shape.kind != "star") shape.size  //> Square
      shape.isRound ? 0 : shape.size  //> Square Star
      shape.sort === Kind.Dot && shape.size  //> Circle
      shape.sort === Other.Dot && shape.size  //> {ALL}
      if (box.inner?.kind !== "star") return
      box.inner.size  //> Star
      shape.size  //> {ALL}
    }}
    """)


def test_a_switch_narrows_through_falling_cases_and_its_default():
    check_sizes("""
    function f<T extends Shape>(shape: T) {
      switch (shape.kind) {
        case "circle": shape.size  //> Circle
        case "square": { return shape.size }  //> Circle Square
        default: shape.size  //> Star
      }
    }
    """)


def test_a_literal_is_the_member_that_its_tag_names():
    check_sizes("""
    const one: Shape = { kind: "square", size: 1 }  //> Square
    """)


def test_an_overload_is_passed_over_when_a_required_key_is_missing():
    check_sizes("""
    function make(options: { radius: number; size?: number }): Circle
    function make(options: Partial<Star>): Square
    make({ radius: 1 }).size  //> Circle
    make({ ...more }).size  //> Circle
    make({ size: 1 }).size  //> Square Star
    """)


def test_a_mapped_type_keeps_the_members_that_it_maps():
    check_sizes("""
    type Over<A, B> = { [Key in keyof A]: Key extends keyof B ? B[Key] : A[Key] }
    type Flags<A> = { [Key in keyof A]: boolean }
    declare const a: Over<Circle, Square>, b: Flags<Circle>
    a.size  //> Circle
    b.size  //>
    """)


def test_members_of_nested_type_literals_are_symbols():
    text = """
    interface Box { lid: { hinge: { size: number } }[] }
    function open(box: Box, { size }: { size: number }) {  //> open
      box.lid[0].hinge.size  //> Box.lid.hinge
    }
    class Crate extends Base<{ size: number }> {}
    """
    check_sizes(text)
    assert "a.Crate.size" not in symbols(SHAPES + text)


def test_jsx_refers_to_a_closed_component_and_to_the_projects_own_elements():
    text = """
    namespace JSX { export interface IntrinsicElements { circle: Circle } }
    const Frame = () => <circle size={1}/>  //> Circle
    const page = <Frame>
    </Frame>
    """
    check_sizes(text)
    uses = [e.kind for e in resolved(SHAPES + text)["a.tsx"].edges if e.target.endswith("::Frame")]
    assert uses == ["calls", "references"]
