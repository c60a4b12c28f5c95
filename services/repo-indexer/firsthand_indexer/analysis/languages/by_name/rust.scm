(function_item name: (_) @name) @definition.function
(function_signature_item name: (_) @name) @definition.function
(macro_definition name: (_) @name) @definition.function
(struct_item name: (_) @name) @definition.struct
(union_item name: (_) @name) @definition.struct
(enum_item name: (_) @name) @definition.enum
(enum_variant name: (_) @name) @definition.constant
(trait_item name: (_) @name) @definition.trait
(type_item name: (_) @name) @definition.type
(mod_item name: (_) @name body: (_)) @definition.namespace
(const_item name: (_) @name) @definition.constant
(static_item name: (_) @name) @definition.variable
(field_declaration name: (_) @name type: (_) @variable.type) @definition.attribute

(impl_item type: (_) @name) @members
(impl_item trait: (_) @implements)
(trait_item bounds: (trait_bounds [(type_identifier) (generic_type) (scoped_type_identifier)] @inherits))

((attribute_item (attribute [(identifier) (scoped_identifier)] @mark)) @test
  (#match? @mark "(^|::)(test|rstest|bench)$"))

(parameter pattern: (identifier) @variable)
(parameter pattern: (identifier) @variable type: (_) @variable.type)
(let_declaration pattern: (identifier) @variable)
(let_declaration pattern: (identifier) @variable type: (_) @variable.type)

(call_expression function: (identifier) @call.bare)
(call_expression function: (scoped_identifier path: (_) @scope name: (_) @call))
(call_expression function: (field_expression value: (_) @receiver field: (_) @call))
(generic_function function: (identifier) @call.bare)
(generic_function function: (scoped_identifier path: (_) @scope name: (_) @call))
(generic_function function: (field_expression value: (_) @receiver field: (_) @call))
(macro_invocation macro: (identifier) @call)
(struct_expression name: (_) @call.type)

; A macro's arguments are bare tokens, in which a name before a parenthesis is a call.
(token_tree (identifier) @call.bare . (token_tree . "("))
(token_tree (_) @receiver . "." . (identifier) @call . (token_tree . "("))
(token_tree (identifier) @scope . "::" . (identifier) @call . (token_tree . "("))

(type_identifier) @type
((scoped_identifier path: (identifier) @type) (#match? @type "^[A-Z]"))
