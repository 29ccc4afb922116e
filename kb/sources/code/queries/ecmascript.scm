; What JavaScript and TypeScript share.

; Definitions
(class_declaration name: (_) @name) @class
(variable_declarator name: (identifier) @name value: (class) @class)
(class name: (_)? @name) @class
(variable_declarator
  name: (identifier) @name
  value: (object "{" @body [(method_definition) (pair value: [(arrow_function) (function_expression)])]) @class.object)
(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(method_definition "get" name: (_) @name) @function.property
(method_definition name: (_) @name) @function.member
(pair key: (property_identifier) @name value: [(arrow_function) (function_expression)] @function.member)
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function) (function_expression) (generator_function)] @function)
(assignment_expression
  left: (member_expression
    object: (member_expression object: (identifier) @owner property: (_) @_prototype)
    property: (_) @name)
  right: (function_expression) @function
  (#eq? @_prototype "prototype"))
(assignment_expression
  left: (member_expression object: (_) @_exports property: (_) @name)
  right: [(arrow_function) (function_expression)] @function
  (#any-of? @_exports "exports" "module.exports"))
(assignment_expression
  left: (member_expression object: (identifier) @owner property: (_) @name)
  right: [(arrow_function) (function_expression)] @function
  (#not-match? @owner "^(module|exports)$"))
; A top-level function in a wrapper, such as `memo(...)`, takes the name of its variable.
(program
  (lexical_declaration
    (variable_declarator name: (identifier) @name value: (call_expression
      function: (identifier) arguments: (arguments . [(arrow_function) (function_expression)] @function .)))))
(export_statement
  (lexical_declaration
    (variable_declarator name: (identifier) @name value: (call_expression
      function: (identifier) arguments: (arguments . [(arrow_function) (function_expression)] @function .)))))
(assignment_expression
  left: (member_expression object: (_) @_exports property: (_) @name)
  right: (call_expression arguments: (arguments . [(arrow_function) (function_expression)] @function .))
  (#any-of? @_exports "exports" "module.exports"))
(variable_declarator
  name: (identifier) @name
  value: (call_expression function: (identifier) @_hook arguments: (arguments . (arrow_function) @function))
  (#eq? @_hook "useCallback"))
(pair
  key: (property_identifier) @name
  value: (call_expression function: (identifier) @_hook arguments: (arguments . (arrow_function) @function.member))
  (#eq? @_hook "useCallback"))
(assignment_expression right: (function_expression name: (_) @name) @function)
(export_statement value: [(arrow_function) (function_expression)] @function (#set! name "default"))
(assignment_expression
  left: (member_expression) @_exports
  right: [(arrow_function) (function_expression)] @function
  (#eq? @_exports "module.exports")
  (#set! name "default"))
[(arrow_function) (function_expression) (generator_function)] @scope
(comment) @comment
(decorator) @comment.skipped

(arrow_function parameter: (_) @parameter)
(arrow_function body: (expression) @return)
(return_statement (_) @return)

; Imports
(import_statement . (string) @module) @import
(import_statement (import_clause (identifier) @alias @import) source: (_) @module (#set! name "default"))
(import_statement (import_clause (namespace_import (identifier) @alias) @import) source: (_) @module)
(import_statement
  (import_clause (named_imports (import_specifier name: (_) @name alias: (_)? @alias) @import))
  source: (_) @module)
(export_statement (export_clause (export_specifier name: (_) @name alias: (_)? @alias) @import) source: (_) @module)
(export_statement (namespace_export (identifier) @alias) source: (_) @module) @import
(export_statement "*" source: (_) @module) @import.all
((call_expression function: [(identifier) (import)] @_callee arguments: (arguments . (string) @module)) @import
  (#any-of? @_callee "require" "import"))

; Exports
(export_statement (export_clause (export_specifier name: (_) @value alias: (_) @name) @export) !source)
((export_statement "default" [(declaration) (expression)] @value) @export (#set! name "default"))
((assignment_expression left: (member_expression) @_exports right: (_) @value) @export
  (#eq? @_exports "module.exports")
  (#set! name "default"))
((assignment_expression left: (member_expression object: (_) @_exports property: (_) @name) right: (_) @value) @export
  (#any-of? @_exports "exports" "module.exports"))

; Variables
(variable_declarator name: [(identifier) (array_pattern)] @target value: (_)? @value) @bind
(variable_declarator name: (object_pattern (shorthand_property_identifier_pattern) @name @field) value: (_) @value) @bind
(variable_declarator name: (object_pattern (pair_pattern key: (_) @field value: (identifier) @name)) value: (_) @value) @bind
(shorthand_property_identifier_pattern) @name @bind
(pair_pattern value: (identifier) @name) @bind
(array_pattern (identifier) @name @bind)
(rest_pattern (identifier) @name) @bind
(catch_clause parameter: (identifier) @name) @bind
(for_in_statement left: (_) @target right: (_) @value) @bind.each
(assignment_expression left: (_) @target right: (_) @value) @assign

; Expressions
((call_expression function: [(identifier) (import)] @_callee arguments: (arguments . (string) @module)) @require
  (#any-of? @_callee "require" "import"))
((call_expression function: (identifier) @_hook arguments: (arguments . (_) @value)) @same (#eq? @_hook "useCallback"))
(call_expression function: (_) @callee arguments: (_) @arguments) @call
(new_expression constructor: (_) @callee arguments: (_)? @arguments) @call
(decorator (identifier) @callee) @call
(member_expression object: (_) @object property: (_) @name) @member
(subscript_expression object: (_) @object index: [(string) (number)]? @key) @item
(this) @this
(super) @super
[(array) (array_pattern) (object)] @list
(pair key: (_) @key value: (_) @value) @pair
(shorthand_property_identifier) @key @value @pair
(object (method_definition name: (_) @key) @value @pair)
(spread_element) @spread
(parenthesized_expression (_) @value) @same
(await_expression (_) @value) @same
(assignment_expression right: (_) @value) @same
(ternary_expression consequence: (_) @value alternative: (_) @value) @same
(binary_expression left: (_) @value operator: ["||" "??"] right: (_) @value) @same
