# What the runtime asks of the compiler and of the executable that runs programs.
target_compile_definitions(jitune_runtime PRIVATE JITUNE_CLANG="${LLVM_BIN_DIR}/clang")

# These run between a guest's call and its callee, with the arguments still in their registers.
set_source_files_properties(runtime/channel.c runtime/guest/calls.c runtime/guest/cycles.c
                            PROPERTIES COMPILE_OPTIONS "-mgeneral-regs-only;-fno-builtin;-fno-sanitize=all")

# A fixed address spares each start the relocation of LLVM's tables. It lies above the shared
# space (SPACE_END), so that the heap grows away from that.
target_link_options(
  jitune PRIVATE -no-pie -Wl,--image-base=0x78000000 -Wl,--build-id=fast
  -Wl,--wrap=__cxa_atexit,--wrap=__register_frame,--wrap=__deregister_frame
  -Wl,--export-dynamic-symbol=_Unwind_Find_FDE -Wl,--exclude-libs=libstdc++.a:libunwind.a
  -Wl,--no-as-needed,-lgcc_s,-lm)
