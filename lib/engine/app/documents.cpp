#include "engine/app/documents.hpp"

#include <functional>

#include "engine/app/routing.hpp"
#include "engine/repo/policy.hpp"

namespace mergebot::engine {
namespace {

store::Document edit_document(store::Store& store, const policy::Edit& edit,
                              const std::function<void(store::Db&)>& work) {
  const Transaction::Listener listener = route;
  return store.write([&](store::Db& db) {
    work(db);
    const auto edited = policy::layers_of(db, edit.subject).top();
    announce_policy_change({db, edited.id, edit.time, listener}, edit.subject);
    return edited[edit.kind];
  });
}

}  // namespace

store::Document save_document(store::Store& store, const policy::Edit& edit, std::string_view bytes) {
  return edit_document(store, edit, [&](store::Db& db) { policy::save(db, edit, bytes); });
}

store::Document roll_back_document(store::Store& store, const policy::Edit& edit, int version) {
  return edit_document(store, edit, [&](store::Db& db) { policy::roll_back(db, edit, version); });
}

store::Document unset_document(store::Store& store, const policy::Edit& edit) {
  return edit_document(store, edit, [&](store::Db& db) { policy::unset(db, edit); });
}

}  // namespace mergebot::engine
