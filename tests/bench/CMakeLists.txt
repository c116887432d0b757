set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
mergebot_add_subdirectories(.)
