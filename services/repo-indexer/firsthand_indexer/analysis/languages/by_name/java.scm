(package_declaration [(identifier) (scoped_identifier)] @package)

(class_declaration name: (_) @name) @definition.class
(record_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(annotation_type_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(enum_constant name: (_) @name) @definition.constant
(method_declaration name: (_) @name parameters: (_) @parameters) @definition.method
(constructor_declaration name: (_) @name parameters: (_) @parameters) @definition.method
(annotation_type_element_declaration name: (_) @name) @definition.method
(field_declaration type: (_) @variable.type declarator: (_ name: (_) @name)) @definition.attribute
(constant_declaration declarator: (_ name: (_) @name)) @definition.constant

(superclass (_) @inherits)
(extends_interfaces (type_list (_) @inherits))
(super_interfaces (type_list (_) @implements))

(method_declaration
  (modifiers [(marker_annotation name: (_) @mark) (annotation name: (_) @mark)] @test)
  (#match? @mark "Test$"))

(formal_parameter type: (_) @variable.type name: (_) @variable)
(local_variable_declaration type: (_) @variable.type declarator: (_ name: (_) @variable))
(enhanced_for_statement type: (_) @variable.type name: (_) @variable)
(resource type: (_) @variable.type name: (_) @variable)

(method_invocation !object name: (_) @call arguments: (_) @arguments)
(method_invocation object: (_) @receiver name: (_) @call arguments: (_) @arguments)
(method_reference . (_) @receiver (identifier) @call .)
(object_creation_expression type: (_) @call.type)

(type_identifier) @type
(marker_annotation name: (_) @type)
(annotation name: (_) @type)
((method_invocation object: (identifier) @type) (#match? @type "^[A-Z]"))
((field_access object: (identifier) @type) (#match? @type "^[A-Z]"))
