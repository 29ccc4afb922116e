; Definitions
(class_definition name: (_) @name) @class
(function_definition name: (_) @name return_type: (type (_) @type)?) @function
(decorated_definition
  (decorator [(identifier) (attribute)] @_decorator (#match? @_decorator "property$"))
  definition: (_) @function.property)
(lambda body: (_) @return)
(lambda) @scope
(class_definition body: (block . (expression_statement (string (string_content) @docstring))))
(function_definition body: (block . (expression_statement (string (string_content) @docstring))))
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @base))

(parameters . (identifier) @receiver (#eq? @receiver "self"))
(parameters . (identifier) @receiver.class (#eq? @receiver.class "cls"))
(parameters (identifier) @parameter)
(lambda_parameters (identifier) @parameter)
(typed_parameter . (identifier) @name type: (type (_) @type)) @parameter
(default_parameter name: (_) @name value: (_) @value) @parameter
(typed_default_parameter name: (_) @name type: (type (_) @type) value: (_) @value) @parameter
(return_statement (_) @return)

; Imports
(import_statement name: (dotted_name . (identifier) @module @alias) @import)
(import_statement name: (dotted_name (identifier) (identifier) .) @module @import)
(import_statement name: (aliased_import name: (_) @module alias: (_) @alias) @import)
(import_from_statement module_name: (_) @module name: (dotted_name) @name @import)
(import_from_statement module_name: (_) @module name: (aliased_import name: (_) @name alias: (_) @alias) @import)
(import_from_statement module_name: (_) @module (wildcard_import)) @import.all

; Variables
(assignment left: (_) @target type: (type (_) @type)? right: (_)? @value) @bind
(named_expression name: (_) @target value: (_) @value) @bind
(as_pattern . (_) @value alias: (as_pattern_target (_) @target)) @bind
(for_statement left: (_) @target right: (_) @value) @bind.each
(for_in_clause left: (_) @target right: (_) @value) @bind.each

; Expressions
((call function: (identifier) @_callee) @super (#eq? @_callee "super"))
(call function: (_) @callee arguments: (_) @arguments) @call
(decorator [(identifier) (attribute)] @callee) @call
(raise_statement . [(identifier) (attribute)] @callee) @call
(attribute object: (_) @object attribute: (_) @name) @member
(subscript value: (_) @object subscript: [(string) (integer)]? @key) @item
[(list) (tuple) (set) (dictionary) (expression_list) (pattern_list) (tuple_pattern) (list_pattern)] @list
(list_comprehension body: (_) @value) @list
(pair key: [(string) (integer)]? @key value: (_) @value) @pair
(keyword_argument name: (_) @key value: (_) @value) @pair
[(list_splat) (list_splat_pattern)] @spread
(assignment right: (assignment right: (_) @value) @same)
(parenthesized_expression (_) @value) @same
(await (_) @value) @same
(boolean_operator left: (_) @value right: (_) @value) @same
(conditional_expression . (_) @value (_) @value .) @same

; Types
(type (identifier) @this (#eq? @this "Self"))
(type (string (string_content) @value) @same)
(binary_operator left: (_) @value operator: "|" right: (_) @value) @same
(union_type (type (_) @value)) @same
((generic_type (identifier) @_name (type_parameter (type (_) @value))) @same
  (#any-of? @_name "Optional" "Union" "Final" "ClassVar"))
((generic_type (identifier) @_name (type_parameter . (type (_) @value))) @same (#eq? @_name "Annotated"))
((generic_type (identifier) @_name (type_parameter . (type (_) @value))) @list
  (#any-of? @_name "list" "List" "set" "Set" "frozenset" "Sequence" "Iterable" "Iterator" "Collection"))
(generic_type (identifier) @value) @same
