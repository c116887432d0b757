mergebot_add_subdirectories(.)
