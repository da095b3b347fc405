add_executable(synthetic_archive synthetic_archive.c ../support/train_synthetic.c)
target_link_libraries(synthetic_archive PRIVATE jitune_core)
