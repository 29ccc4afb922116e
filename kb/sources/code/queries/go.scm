; Definitions
(type_spec name: (_) @name type: (interface_type "{" @body)) @class.interface
(type_spec name: (_) @name type: (struct_type (_) @body)) @class.struct
(type_spec name: (_) @name) @class.type
(function_declaration name: (_) @name result: (_)? @type) @function
(method_declaration
  receiver: (parameter_list
    (parameter_declaration
      type: [
        (type_identifier) @owner
        (generic_type type: (_) @owner)
        (pointer_type [(type_identifier) @owner (generic_type type: (_) @owner)])]))
  name: (_) @name
  result: (_)? @type) @function
(method_elem name: (_) @name result: (_)? @type) @function
(func_literal result: (_)? @type) @scope
[(if_statement) (for_statement) (expression_case) (type_switch_statement) (communication_case) (function_type)] @scope
(type_spec type: (struct_type (field_declaration_list (field_declaration !name type: (_) @base))))
(type_spec type: (interface_type (type_elem . (_) @base .)))
(comment) @comment

; Imports
(package_clause (package_identifier) @package)
(import_spec name: (dot) path: (_) @module) @import.all
(import_spec !name path: (_) @module) @import
(import_spec name: [(package_identifier) (blank_identifier)] @alias path: (_) @module) @import

; Variables
(parameter_declaration name: (_) @parameter type: (_) @type)
(variadic_parameter_declaration name: (_) @name) @bind
(type_spec type: (struct_type (field_declaration_list (field_declaration name: (_) @name type: (_) @type) @bind)))
(type_spec
  type: (struct_type
    (field_declaration_list
      (field_declaration !name type: [(type_identifier) @name (qualified_type name: (_) @name)] @type) @bind)))
(type_alias name: (_) @name type: (_) @value) @bind
(var_spec name: (identifier) @name type: (_) @type) @bind
(const_spec name: (identifier) @name type: (_) @type) @bind
(const_declaration . (const_spec type: (_) @type) (const_spec name: (identifier) @name !value) @bind)
(var_spec . name: (identifier) @name !type value: (expression_list . (_) @value)) @bind
(short_var_declaration left: (expression_list (identifier) @name @bind))
(short_var_declaration left: (expression_list . (identifier) @name) right: (expression_list . (_) @value)) @bind
(short_var_declaration
  left: (expression_list . (_) . (identifier) @name)
  right: (expression_list . (_) . (_) @value)) @bind
(type_switch_statement alias: (expression_list (identifier) @name @bind))
(range_clause left: (expression_list (identifier) @name @bind))
(range_clause left: (expression_list (_) . (identifier) @name) right: (_) @value) @bind.each

; Expressions
(short_var_declaration
  left: (expression_list . (identifier) @_declared)
  right: (expression_list (call_expression function: (selector_expression operand: (identifier) @outer)))
  (#eq? @_declared @outer))
((call_expression function: (identifier) @_callee arguments: (argument_list . (_) @type)) @instance
  (#any-of? @_callee "new" "make"))
(call_expression function: (_) @callee) @call
(selector_expression operand: (_) @object field: (_) @name) @member
(index_expression operand: (_) @object) @item
(composite_literal type: (_) @type) @instance
(type_assertion_expression type: (_) @type) @instance
(unary_expression operator: ["&" "*"] operand: (_) @value) @same
(parenthesized_expression (_) @value) @same

; Types
(qualified_type package: (_) @object name: (_) @name) @member
(pointer_type (_) @value) @same
(generic_type type: (_) @value) @same
[(slice_type element: (_) @value) (array_type element: (_) @value) (map_type value: (_) @value)] @list
; Of several results, the first is followed.
(_ result: (parameter_list . (parameter_declaration type: (_) @value)) @same)
