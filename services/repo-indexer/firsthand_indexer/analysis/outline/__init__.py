"""Declarations as data: the calls, literals and classes of a file, alike in every language.

The code graph says which name means which symbol. Routes and ORM models also need the values that
are passed, which it leaves out.
"""
