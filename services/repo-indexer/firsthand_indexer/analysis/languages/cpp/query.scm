; Read after C's definitions.scm.
(namespace_definition name: (namespace_identifier) @name) @definition.namespace
(namespace_definition name: (nested_namespace_specifier (namespace_identifier) @name .)) @definition.namespace
(class_specifier name: [(type_identifier) @name (_ name: (type_identifier) @name)] body: (_)) @definition.class
(struct_specifier name: (_ name: (type_identifier) @name) body: (_)) @definition.struct
(alias_declaration name: (_) @name) @definition.type
(function_definition
  declarator: [
    (function_declarator declarator: [(field_identifier) (destructor_name) (operator_name)] @name parameters: (_) @parameters)
    (_ (function_declarator declarator: [(field_identifier) (operator_name)] @name parameters: (_) @parameters))
  ]) @definition.function
(function_definition
  declarator: [
    (function_declarator declarator: (qualified_identifier) @name parameters: (_) @parameters)
    (_ (function_declarator declarator: (qualified_identifier) @name parameters: (_) @parameters))
  ]) @definition.function
; A pure virtual method has no other definition.
(field_declaration
  declarator: [
    (function_declarator declarator: (field_identifier) @name parameters: (_) @parameters)
    (_ (function_declarator declarator: (field_identifier) @name parameters: (_) @parameters))
  ]
  default_value: (_)) @definition.function
((function_definition
  declarator: (function_declarator
    declarator: (identifier) @is_test
    parameters: (parameter_list . (_) @name . (_) @name.suffix .))) @definition.function
  (#match? @is_test "^(TYPED_)?TEST(_F|_P)?$"))

(parameter_declaration type: (_) @variable.type declarator: [(identifier) @variable (_ (identifier) @variable)])
(compound_statement
  (declaration
    type: (_) @variable.type
    declarator: [
      (identifier) @variable
      (_ declarator: (identifier) @variable)
      (init_declarator declarator: (_ (identifier) @variable))
    ]))

(call_expression function: (identifier) @call.bare arguments: (_) @arguments)
(call_expression
  function: (field_expression argument: (_) @receiver field: (field_identifier) @call)
  arguments: (_) @arguments)

(type_identifier) @type

(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @inherits)

(call_expression function: (template_function name: (_) @call.bare) arguments: (_) @arguments)
(call_expression
  function: (field_expression argument: (_) @receiver field: (template_method name: (_) @call))
  arguments: (_) @arguments)
(call_expression
  function: [
    (qualified_identifier scope: (_) @scope name: [(identifier) @call (template_function name: (_) @call)])
    (qualified_identifier name: (qualified_identifier scope: (_) @scope name: (identifier) @call))
  ]
  arguments: (_) @arguments)
(new_expression type: (_) @call.type)
