/* Conveniences that the LLVM-C API lacks. */
#ifndef ACLC_IR_H
#define ACLC_IR_H

#include "support.h"

#include <llvm-c/Core.h>
#include <stdint.h>

/* Lists are snapshots, so the IR may be changed while one is walked. */
typedef struct aclc_values {
    LLVMValueRef *items;
    size_t count;
} aclc_values;

aclc_values aclc_functions(LLVMModuleRef module);
aclc_values aclc_variables(LLVMModuleRef module);
aclc_values aclc_instructions(LLVMValueRef function);
/* A user appears once for each of its operands that is `value`. */
aclc_values aclc_users(LLVMValueRef value);

LLVMContextRef aclc_context_of(LLVMValueRef value);
const char *aclc_name(LLVMValueRef value);
void aclc_set_name(LLVMValueRef value, const char *name);
bool aclc_is_pointer(LLVMValueRef value);
unsigned aclc_address_space(LLVMValueRef pointer);
bool aclc_is_internal(LLVMValueRef global);
/* Of an instruction or a constant expression; 0 for other values. */
LLVMOpcode aclc_opcode(LLVMValueRef value);
/* The function that `instruction` calls directly, or NULL. */
LLVMValueRef aclc_callee(LLVMValueRef instruction);
/* The name of that function, or "". */
const char *aclc_callee_name(LLVMValueRef instruction);
LLVMValueRef aclc_function_of(LLVMValueRef instruction);
LLVMValueRef aclc_declare(LLVMModuleRef module, const char *name, LLVMTypeRef type);
LLVMValueRef aclc_build_call(LLVMBuilderRef builder, LLVMValueRef function, LLVMValueRef *arguments,
                             unsigned count);
/* Replaces the uses of `instruction`, if it has any, and erases it. */
void aclc_replace(LLVMValueRef instruction, LLVMValueRef replacement);
/* Positions `builder` at the first place after `instruction` that takes an ordinary instruction. */
void aclc_position_after(LLVMBuilderRef builder, LLVMValueRef instruction);

/* Follows address arithmetic and casts back to the pointer they start from. */
LLVMValueRef aclc_base_pointer(LLVMValueRef pointer);
/* The same through phis and selects: everything that `pointer` may start from. */
aclc_values aclc_base_pointers(LLVMValueRef pointer);
/* The text of the constant string that `pointer` leads to, or NULL. */
const char *aclc_constant_text(LLVMValueRef pointer);

unsigned aclc_attribute_kind(const char *name);
void aclc_add_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name,
                        uint64_t value);

unsigned aclc_metadata_kind(LLVMContextRef context, const char *name);
aclc_values aclc_node_operands(LLVMValueRef node);
/* The operands of the node of that kind on a function or variable; none if it has no such node. */
aclc_values aclc_metadata_operands(LLVMValueRef global, const char *kind);
/* "" for an operand that is not a string. */
const char *aclc_metadata_text(LLVMValueRef operand);

/* Reads bitcode whole, and verifies it. Returns NULL after reporting why, naming `name`. */
LLVMModuleRef aclc_parse_bitcode(LLVMContextRef context, const void *data, size_t size,
                                 const char *name);

#endif
