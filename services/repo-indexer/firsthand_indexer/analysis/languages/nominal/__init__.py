"""What Java, Kotlin and C# share: classes found by name, overloads, generics and extensions.

Each language's folder turns syntax into the expressions of `marks`, with the help of `reading`,
`declaring` and `calling`. The other modules evaluate those expressions, for `rules`.
"""
