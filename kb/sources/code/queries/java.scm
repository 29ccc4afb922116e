; Definitions
(class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @class.interface
(annotation_type_declaration name: (_) @name) @class.interface
(enum_declaration name: (_) @name) @class.enum
(record_declaration name: (_) @name) @class.record
(object_creation_expression (class_body) @class)
(enum_constant body: (_) @class)
(method_declaration type: (_) @type name: (_) @name) @function
(constructor_declaration name: (_) @name) @function
(compact_constructor_declaration name: (_) @name) @function
[(lambda_expression) (enhanced_for_statement) (catch_clause)] @scope
(superclass (_) @base)
(super_interfaces (type_list (_) @base))
(extends_interfaces (type_list (_) @base))
[(line_comment) (block_comment)] @comment

; Imports
(package_declaration [(identifier) (scoped_identifier)] @package)
(import_declaration (scoped_identifier scope: (_) @module @value name: (_) @name) .) @import
(import_declaration (_) @module @value . (asterisk)) @import.all

; Variables
(formal_parameter type: (_) @type name: (_) @name) @bind
(catch_formal_parameter (catch_type . (_) @type) name: (_) @name) @bind
(lambda_expression parameters: [(identifier) @name (inferred_parameters (identifier) @name)] @bind)
(method_invocation
  object: (_) @value
  name: (_) @_method
  arguments: (argument_list . (lambda_expression parameters: (identifier) @name @bind.each))
  (#match? @_method "^(forEach|map|flatMap|filter|(any|all|none)Match|ifPresent|removeIf)$"))
(field_declaration type: (_) @type declarator: (variable_declarator name: (_) @name) @bind)
(constant_declaration type: (_) @type declarator: (variable_declarator name: (_) @name) @bind)
(local_variable_declaration type: (_) @type declarator: (variable_declarator name: (_) @name value: (_)? @value) @bind)
(resource type: (_) @type name: (_) @name value: (_) @value) @bind
(enhanced_for_statement type: (_) @type name: (_) @name @bind.each value: (_) @value)
(instanceof_expression right: (_) @type name: (_) @name) @bind
(type_pattern . (_) @type (identifier) @name) @bind
(enum_declaration name: (_) @type body: (enum_body (enum_constant name: (_) @name) @bind))

; Expressions
(variable_declarator name: (_) @_variable value: (method_invocation !object name: (_) @outer) (#eq? @_variable @outer))
(method_invocation !object name: (_) @callee) @call
(method_invocation object: (_) @object name: (_) @name) @call
(object_creation_expression type: (_) @callee) @call
(explicit_constructor_invocation constructor: (super) @callee) @call
(method_reference . (_) @object (identifier) @name .) @call
(method_reference . (_) @callee "new") @call
(field_access object: (_) @object field: (identifier) @name) @member
(array_access array: (_) @object) @item
(cast_expression type: (_) @type) @instance
(this) @this
(super) @super
(parenthesized_expression (_) @value) @same
(ternary_expression consequence: (_) @value alternative: (_) @value) @same

; Types. By convention a package's name has no capitals, and a class's starts with one.
([(scoped_identifier) (scoped_type_identifier)] @module @require (#match? @module "^[^A-Z]*$"))
(import_declaration [(identifier) @module @require (scoped_identifier scope: (identifier) @module @require)])
(scoped_identifier scope: (_) @object name: (_) @name) @member
(scoped_type_identifier . (_) @object (type_identifier) @name .) @member
(array_type element: (_) @value) @list
((generic_type . (_) @_name (type_arguments (_) @value)) @list
  (#any-of? @_name
    "List" "ArrayList" "Set" "HashSet" "Collection" "Iterable" "LinkedList" "Deque" "Queue" "Iterator" "Stream" "Optional"))
((generic_type . (_) @_name (type_arguments (_) @value .)) @list
  (#match? @_name "^(Hash|LinkedHash|Tree|Concurrent(Hash)?)?Map$"))
(generic_type . (_) @value) @same
