add_library(storage STATIC storage.cpp)
set_target_properties(storage PROPERTIES FERMATA_EXCLUDE "${EXCLUDE_STORAGE}")
