(namespace_declaration name: (_) @package)
(file_scoped_namespace_declaration name: (_) @package)

(class_declaration name: (_) @name) @definition.class
(record_declaration name: (_) @name) @definition.class
(struct_declaration name: (_) @name) @definition.struct
(interface_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(enum_member_declaration name: (_) @name) @definition.constant
(delegate_declaration name: (_) @name) @definition.type
(method_declaration name: (_) @name parameters: (_) @parameters) @definition.method
(constructor_declaration name: (_) @name parameters: (_) @parameters) @definition.method
(local_function_statement name: (_) @name parameters: (_) @parameters) @definition.function
(property_declaration type: (_) @variable.type name: (_) @name) @definition.property
(field_declaration
  (variable_declaration type: (_) @variable.type (variable_declarator name: (_) @name))) @definition.attribute
(event_field_declaration (variable_declaration (variable_declarator name: (_) @name))) @definition.attribute

(base_list [(identifier) (generic_name) (qualified_name)] @inherits)
(primary_constructor_base_type type: (_) @inherits)

((attribute name: (_) @mark) @test (#match? @mark "(Fact|Theory|Test|TestCase|TestMethod)$"))

(parameter type: (_) @variable.type name: (_) @variable)
(variable_declaration type: (_) @variable.type (variable_declarator name: (_) @variable))
(variable_declaration
  type: (implicit_type)
  (variable_declarator name: (_) @variable (object_creation_expression type: (_) @variable.type)) @built)

(invocation_expression
  function: [(identifier) @call.bare (generic_name (identifier) @call.bare)]
  arguments: (_) @arguments)
(invocation_expression
  function: (member_access_expression
    expression: _ @receiver
    name: [(identifier) @call (generic_name (identifier) @call)])
  arguments: (_) @arguments)
(invocation_expression
  function: (member_binding_expression name: (identifier) @call) @receiver
  arguments: (_) @arguments)
(object_creation_expression type: (_) @call.type)

(_ type: (identifier) @type)
(_ returns: (identifier) @type)
(generic_name (identifier) @type)
(type_argument_list (identifier) @type)
((member_access_expression expression: (identifier) @type) (#match? @type "^[A-Z]"))
