# Compiles templates/ and assets/, which hold text only, the example rules and settings, and the App's manifest into
# the server library.
set(web ${CMAKE_CURRENT_LIST_DIR})
file(GLOB_RECURSE web_files CONFIGURE_DEPENDS RELATIVE ${web} ${web}/templates/* ${web}/assets/*)
list(APPEND web_files ../../config/rules.yaml ../../config/settings.yaml ../../deploy/app-manifest.json)
set(entries "")
foreach(name IN LISTS web_files)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${web}/${name})
  file(READ ${web}/${name} text)
  string(REPLACE "../" "" name ${name})
  string(APPEND entries "{\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(CONFIGURE OUTPUT web_files.inc CONTENT "@entries@" @ONLY)

target_include_directories(mergebot_server PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(mergebot_server SYSTEM PRIVATE ${MUSTACHE_INCLUDE_DIR} ${DTL_INCLUDE_DIR})
target_link_libraries(mergebot_server PRIVATE PkgConfig::cmark)
