#include "runtime/extract/lines.h"

#include "features/ir.h"

#include <string.h>

static LLVMMetadataRef unknown_file(unit *u) {
  return LLVMDIBuilderCreateFile(u->lines, u->program->file, strlen(u->program->file), "", 0);
}

void lines_start(unit *u) {
  static const char flag[] = "Debug Info Version";
  u->lines = LLVMCreateDIBuilder(u->module);
  LLVMAddModuleFlag(u->module, LLVMModuleFlagBehaviorWarning, flag, strlen(flag),
                    LLVMValueAsMetadata(LLVMConstInt(u->i32, LLVMDebugMetadataVersion(), false)));
  LLVMDIBuilderCreateCompileUnit(u->lines, LLVMDWARFSourceLanguageC11, unknown_file(u), "jitune",
                                 strlen("jitune"), u->optimised, "", 0, 0, "", 0,
                                 LLVMDWARFEmissionFull, 0, false, false, "", 0, "", 0);
}

void lines_describe_function(unit *u, LLVMValueRef source, LLVMValueRef copy) {
  LLVMMetadataRef original = LLVMGetSubprogram(source);
  LLVMMetadataRef file = original ? LLVMDIScopeGetFile(original) : NULL;
  if (!file) file = unknown_file(u);
  unsigned line = original ? LLVMDISubprogramGetLine(original) : 0;
  const char *name = program_link_name(source);
  LLVMMetadataRef type = LLVMDIBuilderCreateSubroutineType(u->lines, file, NULL, 0, LLVMDIFlagZero);
  LLVMMetadataRef subprogram =
      LLVMDIBuilderCreateFunction(u->lines, file, name, strlen(name), name, strlen(name), file,
                                  line, type, false, true, line, LLVMDIFlagZero, u->optimised);
  LLVMDIBuilderFinalizeSubprogram(u->lines, subprogram);
  LLVMSetSubprogram(copy, subprogram);
}

void lines_locate(unit *u, LLVMValueRef source, LLVMValueRef copy) {
  LLVMMetadataRef place = LLVMInstructionGetDebugLoc(source);
  if (!place && !ir_is_call(source)) return; /* a call needs a location to be inlined */
  while (place && LLVMDILocationGetInlinedAt(place)) place = LLVMDILocationGetInlinedAt(place);
  LLVMMetadataRef scope =
      LLVMGetSubprogram(LLVMGetBasicBlockParent(LLVMGetInstructionParent(copy)));
  LLVMInstructionSetDebugLoc(copy,
                             LLVMDIBuilderCreateDebugLocation(
                                 u->program->context, place ? LLVMDILocationGetLine(place) : 0,
                                 place ? LLVMDILocationGetColumn(place) : 0, scope, NULL));
  /* Loop metadata holds locations in the program's own debug info. */
  LLVMSetMetadata(
      copy, LLVMGetMDKindIDInContext(u->program->context, "llvm.loop", strlen("llvm.loop")), NULL);
}
