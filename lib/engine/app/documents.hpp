#pragma once

#include <string_view>

#include "policy/edits.hpp"
#include "store/store.hpp"

/// Editing rules and settings. It needs neither the forge nor a running service.
namespace mergebot::engine {

// Each does what its namesake in policy/edits.hpp does, has waiting merges judged again, and gives the newest version.
store::Document save_document(store::Store& store, const policy::Edit& edit, std::string_view bytes);
store::Document roll_back_document(store::Store& store, const policy::Edit& edit, int version);
store::Document unset_document(store::Store& store, const policy::Edit& edit);

}  // namespace mergebot::engine
