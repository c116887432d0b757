add_executable(bench_extraction main.cpp)
target_link_libraries(bench_extraction PRIVATE mergebot::core fmt::fmt)
