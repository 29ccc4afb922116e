; Definitions
(class name: (constant) @name) @class
(module name: (constant) @name) @class.module
(class name: (scope_resolution scope: (_) @owner name: (_) @name)) @class
(module name: (scope_resolution scope: (_) @owner name: (_) @name)) @class.module
[(method name: (_) @name) (singleton_method name: (_) @name)] @function
[(block) (do_block)] @scope
(superclass (_) @base)
((call !receiver method: (_) @_method arguments: (argument_list [(constant) (scope_resolution)] @base.inner))
  (#any-of? @_method "include" "extend" "prepend"))
(comment) @comment
[(method body: (body_statement (_) @return .)) (singleton_method body: (body_statement (_) @return .))]
(return (argument_list . (_) @return .))

; Imports
((call !receiver method: (_) @_method arguments: (argument_list . (string . (string_content) @module .))) @import
  (#any-of? @_method "require" "require_relative"))

; Variables
[(method_parameters (identifier) @name @bind) (block_parameters (identifier) @name @bind)]
[(lambda_parameters (identifier) @name @bind) (left_assignment_list (identifier) @name @bind)]
[(optional_parameter name: (_) @name value: (_) @value) (keyword_parameter name: (_) @name value: (_)? @value)] @bind
[(splat_parameter name: (_) @name) (hash_splat_parameter name: (_) @name) (block_parameter name: (_) @name)] @bind
(exception_variable (identifier) @name) @bind
(assignment left: [(identifier) (constant)] @name right: (_) @value) @bind
(operator_assignment left: (identifier) @name "||=" right: (_) @value) @bind
[(assignment left: (instance_variable) @target right: (_) @value)
 (operator_assignment left: (instance_variable) @target "||=" right: (_) @value)] @assign
; `new` stands for its class, so calling it makes an object.
(class name: [(constant) @value (scope_resolution name: (_) @value)] @bind (#set! name "new"))

; Expressions
(call receiver: (_)? @object method: [(identifier) (constant)] @name) @call
; A name alone is a call, unless it is a variable.
[
  (program (identifier) @name @call)
  (body_statement (identifier) @name @call)
  (block_body (identifier) @name @call)
  (then (identifier) @name @call)
  (else (identifier) @name @call)
  (argument_list (identifier) @name @call)
  (interpolation (identifier) @name @call)
  (binary (identifier) @name @call)
  (unary (identifier) @name @call)
  (pair value: (identifier) @name @call)
  (call receiver: (identifier) @name @call)
  (assignment right: (identifier) @name @call)
  (_ condition: (identifier) @name @call)
]
; `super` calls the method of the same name further up. The word `def` stands in for its object.
(method "def" @object name: (_) @name body: (body_statement [(super) (call method: (super))] @call))
(method "def" @super)
(scope_resolution scope: (_) @object name: (_) @name) @member
(scope_resolution !scope name: (_) @value) @same
(instance_variable) @name @member
(self) @this
(operator_assignment "||=" right: (_) @value) @same
(parenthesized_statements (_) @value .) @same
