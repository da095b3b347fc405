/* apply.h: a plan is a pipeline for a whole module, so a function meets it in a module of its own,
 * with copies of the callees to inline. The work depends on these alone, not on the host's module.
 */
#pragma once

#include "core/plan.h"

#include <llvm-c/TargetMachine.h>

/* Each of these leaves the host's diagnostic handler in place. */
bool apply_to_function(const plan *p, LLVMValueRef function, LLVMTargetMachineRef machine,
                       GError **error);

typedef plan plan_source(LLVMValueRef function, void *context);

/* Applies a plan to each function that is still needed once its callers have had theirs, and
 * deletes the rest. */
bool apply_to_module(plan_source *plan_for, void *context, LLVMModuleRef module,
                     LLVMTargetMachineRef machine, GError **error);
