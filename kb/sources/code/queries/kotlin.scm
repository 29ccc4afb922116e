; Definitions. The members of a companion object count as those of its class.
(class_declaration "interface" name: (_) @name) @class.interface
(class_declaration name: (_) @name) @class
(object_declaration name: (_) @name) @class.object
[(object_literal) @class (enum_entry (class_body) @class)]
([(primary_constructor) (secondary_constructor) (anonymous_initializer)] @function (#set! name "constructor"))
(function_declaration name: (_) @name (function_body)? @body) @function
(function_declaration (function_value_parameters) . [(user_type) (nullable_type)] @type) @function
[(lambda_literal) (anonymous_function) (for_statement) (catch_block)] @scope
(delegation_specifier [(user_type) @base (constructor_invocation (user_type) @base)])
[(line_comment) (block_comment)] @comment
(function_body "=" . (_) @return)

; Imports
(package_header (qualified_identifier) @package)
(import (qualified_identifier) @module "*") @import.all
((import (qualified_identifier (identifier) @name .) @module (identifier)? @alias) @import (#not-match? @import "[*]"))

; Variables
(function_declaration (user_type . (identifier) @owner) . name: (_)) @function
(class_parameter (identifier) @name . [(user_type) (nullable_type) (function_type)] @type) @parameter.field
(parameter . (identifier) @name . (_) @type) @parameter
(variable_declaration (identifier) @name [(user_type) (nullable_type)]? @type) @bind
(property_declaration (variable_declaration (identifier) @name .) "=" . (_) @value) @bind
(for_statement (variable_declaration (identifier) @name .) @bind.each . (_) @value)
(lambda_literal "{" @bind (#set! name "it"))
(call_expression
  (navigation_expression . (_) @value (identifier) @_method .)
  (annotated_lambda (lambda_literal "{" @bind))
  (#any-of? @_method "let" "also" "use" "takeIf")
  (#set! name "it"))
(call_expression
  (navigation_expression . (_) @value (identifier) @_method .)
  (annotated_lambda (lambda_literal (lambda_parameters . (variable_declaration (identifier) @name .) @bind .)))
  (#any-of? @_method "let" "also" "use" "takeIf"))
(call_expression
  (navigation_expression . (_) @value (identifier) @_method .)
  (annotated_lambda (lambda_literal "{" @bind.each))
  (#any-of? @_method "forEach" "map" "mapNotNull" "flatMap" "filter" "find" "any" "all" "sumOf")
  (#set! name "it"))
(catch_block . (identifier) @name @bind . (_) @type)

; Expressions
(call_expression . (call_expression) @value . (annotated_lambda)) @same
((call_expression . (navigation_expression . (_) @value (identifier) @_method .)) @same
  (#any-of? @_method "apply" "also") (#match? @same "[}]$"))
(call_expression . (_) @callee) @call
(constructor_invocation (user_type) @callee (value_arguments)) @call
(navigation_expression . (_) @object (identifier) @name .) @member
(index_expression . (_) @object) @item
(as_expression right: (_) @type) @instance
(this_expression) @this
(super_expression) @super
(unary_expression argument: (_) @value "!!") @same
(parenthesized_expression (_) @value) @same
(binary_expression left: (_) @value "?:") @same

; Types
((user_type (identifier) @_name (type_arguments (type_projection (_) @value))) @list
  (#match? @_name "^(Mutable)?(List|Set|Collection|Iterable)$|^Array$"))
(user_type . (identifier) @object . (identifier) @name) @member
(user_type . (identifier) @value) @same
(nullable_type (user_type) @value) @same
