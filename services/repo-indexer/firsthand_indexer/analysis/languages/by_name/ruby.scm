(class name: [(constant) @name (scope_resolution name: (_) @name)]) @definition.class
(module name: [(constant) @name (scope_resolution name: (_) @name)]) @definition.namespace
(method name: (_) @name) @definition.function
(singleton_method name: (_) @name) @definition.function
(assignment left: (constant) @name) @definition.constant
((method name: (_) @name @is_test) @definition.function
  (#match? @name "^test_"))
((call
  !receiver
  method: (_) @is_test
  arguments: (argument_list . (string . (string_content) @name))
  block: (_)) @definition.function
  (#any-of? @is_test "it" "specify" "test"))
((call
  !receiver
  method: (_) @mark
  arguments: (argument_list (simple_symbol) @name @definition.property))
  (#match? @mark "^attr_(reader|accessor)$"))

(superclass [(constant) (scope_resolution)] @inherits)
((call !receiver method: (_) @mark arguments: (argument_list [(constant) (scope_resolution)] @inherits))
  (#any-of? @mark "include" "prepend" "extend"))

(method_parameters [(identifier) @variable (_ name: (identifier) @variable)])
(block_parameters [(identifier) @variable (_ name: (identifier) @variable)])
(lambda_parameters (identifier) @variable)
(exception_variable (identifier) @variable)
(left_assignment_list (identifier) @variable)
(assignment left: (identifier) @variable)
(operator_assignment left: (identifier) @variable)
((assignment
  left: [(identifier) (instance_variable)] @variable
  right: (call receiver: [(constant) (scope_resolution)] @variable.type method: (_) @mark))
  (#eq? @mark "new"))

((call receiver: [(constant) @call.type (scope_resolution name: (_) @call.type)] method: (_) @mark)
  (#eq? @mark "new"))
(call !receiver method: (_) @call)
(call receiver: (_) @receiver method: (_) @call)
; Without parentheses a call looks like a variable.
(identifier) @call.bare

(constant) @type
