; Prototypes are left out, so that a function has one definition.
(function_definition
  declarator: [
    (function_declarator declarator: (identifier) @name parameters: (_) @parameters)
    (_ (function_declarator declarator: (identifier) @name parameters: (_) @parameters))
    (_ (_ (function_declarator declarator: (identifier) @name parameters: (_) @parameters)))
  ]) @definition.function
(preproc_function_def name: (_) @name) @definition.function
(preproc_def name: (_) @name value: (_)) @definition.constant
(struct_specifier name: (type_identifier) @name body: (_)) @definition.struct
(union_specifier name: (type_identifier) @name body: (_)) @definition.struct
(enum_specifier name: (type_identifier) @name body: (_)) @definition.enum
(enumerator name: (_) @name) @definition.constant
(type_definition type: (struct_specifier !name body: (_)) @unnamed declarator: (type_identifier) @name) @definition.struct
(type_definition
  declarator: [
    (type_identifier) @name
    (pointer_declarator declarator: (type_identifier) @name)
    (function_declarator declarator: (_ (pointer_declarator declarator: (type_identifier) @name)))
  ]) @definition.type
(field_declaration
  type: (_) @variable.type
  declarator: [(field_identifier) @name (pointer_declarator declarator: (field_identifier) @name)]) @definition.attribute
(translation_unit
  (declaration
    declarator: (init_declarator declarator: [(identifier) @name (_ declarator: (identifier) @name)])) @definition.variable)
