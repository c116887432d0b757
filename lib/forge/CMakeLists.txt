add_library(mergebot_forge INTERFACE)
add_library(mergebot::forge ALIAS mergebot_forge)
target_link_libraries(mergebot_forge INTERFACE mergebot::core)
