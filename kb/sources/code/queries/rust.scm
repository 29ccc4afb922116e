; Definitions
(struct_item name: (_) @name) @class.struct
(union_item name: (_) @name) @class.union
(enum_item name: (_) @name) @class.enum
(trait_item name: (_) @name) @class.trait
(impl_item type: [(type_identifier) @name (generic_type type: (type_identifier) @name)]) @extension
(impl_item type: (_) @name) @extension
(function_item name: (_) @name return_type: (_)? @type) @function
(function_signature_item name: (_) @name return_type: (_)? @type) @function
[(closure_expression) (for_expression) (match_arm) (if_expression) (while_expression)] @scope
(impl_item trait: (_) @base)
(trait_item bounds: (trait_bounds (_) @base))
[(line_comment) (block_comment)] @comment
(attribute_item) @comment.skipped

; Imports. A module that is written inline shares the scope of its file.
(mod_item name: (_) @module @alias !body) @import
(mod_item name: (_) @name body: (_) @value) @bind
(mod_item body: (_) @require (#set! module "self"))
(use_declaration
  argument: [
    (identifier) @module @alias
    (scoped_identifier path: (_) @module name: (_) @name)
    (use_as_clause path: (scoped_identifier path: (_) @module name: (_) @name) alias: (_) @alias)] @import)
(use_declaration argument: (use_wildcard (_) @module) @import.all)
(use_declaration argument: (scoped_use_list path: (_) @module list: (use_list (use_wildcard (_)? @module) @import.all)))
(use_declaration
  argument: (scoped_use_list
    path: (scoped_identifier path: (_) @module name: (_) @name)
    list: (use_list (self) @import)))
(use_declaration
  argument: (scoped_use_list
    path: (_) @module
    list: (use_list
      [
        (identifier) @name
        (scoped_identifier path: (_) @module name: (_) @name)
        (use_as_clause
          path: [(identifier) @name (scoped_identifier path: (_) @module name: (_) @name)]
          alias: (_) @alias)]
      @import)))
(use_declaration
  argument: (scoped_use_list
    path: (_) @module
    list: (use_list
      (scoped_use_list
        path: (_) @module
        list: (use_list [(identifier) @name (scoped_identifier path: (_) @module name: (_) @name)] @import)))))
; The same inside `use { ... }`.
(use_declaration argument: (use_list (scoped_identifier path: (_) @module name: (_) @name) @import))
(use_declaration
  argument: (use_list
    (scoped_use_list
      path: (_) @module
      list: (use_list [(identifier) @name (scoped_identifier path: (_) @module name: (_) @name)] @import))))
(use_declaration
  argument: (use_list
    (scoped_use_list
      path: (_) @module
      list: (use_list (scoped_use_list path: (_) @module list: (use_list (identifier) @name @import))))))
(extern_crate_declaration name: (_) @module alias: (_) @alias) @import

; Variables
(parameter pattern: (identifier) @name type: (_) @type) @bind
(struct_item body: (field_declaration_list (field_declaration name: (_) @name type: (_) @type) @bind))
(let_declaration pattern: (identifier) @name type: (_)? @type value: (_)? @value) @bind
[(const_item name: (_) @name type: (_) @type) (static_item name: (_) @name type: (_) @type)] @bind
(source_file (type_item name: (_) @name type: (_) @value) @bind)
(for_expression pattern: (identifier) @name @bind.each value: (_) @value)
((_ pattern: (tuple_struct_pattern type: (_) @_variant (identifier) @name @bind) value: (_) @value)
  (#any-of? @_variant "Some" "Ok"))
(match_expression
  value: (_) @value
  body: (match_block
    (match_arm pattern: (match_pattern (tuple_struct_pattern type: (_) @_variant (identifier) @name @bind))))
  (#any-of? @_variant "Some" "Ok"))
(call_expression
  function: (field_expression value: (_) @value field: (_) @_method)
  arguments: (arguments . (closure_expression parameters: (closure_parameters . (identifier) @name @bind.each .)))
  (#any-of? @_method "for_each" "map" "filter" "filter_map" "flat_map" "find" "any" "all"))
(tuple_struct_pattern type: (_) (identifier) @name @bind)
(tuple_pattern (identifier) @name @bind)
(closure_parameters (identifier) @name @bind)
(shorthand_field_identifier) @name @bind

; Expressions
((call_expression function: (field_expression value: (_) @value field: (_) @_method)) @same
  (#any-of? @_method "unwrap" "expect" "clone" "as_ref" "as_mut" "as_deref" "iter" "iter_mut" "into_iter"))
((call_expression function: (scoped_identifier) @_callee arguments: (arguments (_) @value)) @same
  (#any-of? @_callee "Box::new" "Rc::new" "Arc::new"))
(call_expression function: (_) @callee) @call
; The arguments of a macro are only tokens. A name before brackets is a call, unless it continues a path.
(token_tree ["(" "[" ","] . (identifier) @name @call . (token_tree . "("))
(token_tree
  ["(" "[" "," "!" "&"] . [(identifier) (self)] @object . ["." "::"] . (identifier) @name @call . (token_tree . "("))
(field_expression value: (_) @object field: (_) @name) @member
(scoped_identifier path: (_) @object name: (_) @name) @member
(index_expression . (_) @object) @item
(struct_expression name: (_) @type) @instance
(generic_function function: (_) @value) @same
[(try_expression (_) @value) (await_expression (_) @value) (parenthesized_expression (_) @value)] @same
(reference_expression value: (_) @value) @same
[(crate) (super)] @module @require
(self) @this
([(identifier) (type_identifier)] @this (#eq? @this "Self"))

; Types
(scoped_type_identifier path: (_) @object name: (_) @name) @member
[(reference_type type: (_) @value) (dynamic_type trait: (_) @value) (abstract_type trait: (_) @value)] @same
(array_type element: (_) @value) @list
((generic_type type: (_) @_name type_arguments: (type_arguments . (_) @value)) @list
  (#any-of? @_name "Vec" "VecDeque" "HashSet" "BTreeSet"))
((generic_type type: (_) @_name type_arguments: (type_arguments . (_) @value)) @same
  (#match? @_name "^(Box|Rc|Arc|Option|.*Result)$"))
(generic_type type: (_) @value) @same
