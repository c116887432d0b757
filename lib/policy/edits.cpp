#include "policy/edits.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/errors.hpp"
#include "config/documents.hpp"
#include "config/layers.hpp"
#include "policy/names.hpp"
#include "store/audit.hpp"
#include "store/repos.hpp"

namespace mergebot::policy {
namespace {

using store::Document;
using store::DocumentKind;

Layer layer_to_edit(store::Db& db, const Edit& edit) {
  check_subject_name(edit.subject);
  auto layer = layers_of(db, edit.subject).top();
  if (const int latest = layer[edit.kind].version; edit.expected_version.value_or(latest) != latest) {
    throw StaleVersion(fmt::format("the {} are at version {}, not {}: read them again and redo your change",
                                   name_of(edit.kind), latest, *edit.expected_version));
  }
  return layer;
}

void add_version(store::Db& db, const Edit& edit, Document document, std::string_view note) {
  const auto id = store::reserve_repo(db, edit.subject);
  document.version = store::latest_document(db, id, edit.kind).version + 1;
  document.created_at = edit.time;
  store::add_document(db, id, edit.kind, document);
  store::add_audit(db, id,
                   {.time = edit.time,
                    .actor = edit.author,
                    .action = fmt::format("{}_edited", name_of(edit.kind)),
                    .detail = fmt::format("version {}{}", document.version, note)});
}

void store_text(store::Db& db, const Edit& edit, std::string text, std::string_view note) {
  static_cast<void>(try_out(db, edit.subject, edit.kind, text));
  add_version(db, edit, {.text = std::move(text), .source = std::string(store::from_admin), .author = edit.author},
              note);
}

}  // namespace

InForce try_out(store::Db& db, std::string_view subject, DocumentKind kind, const std::string& text) {
  const auto below = is_owner(subject) ? Settings{} : in_force(db, owner_of(subject)).settings.settings;
  if (kind == DocumentKind::settings) {
    config::require_sound(
        config::lay_over(below, text, is_owner(subject) ? config::Level::owner : config::Level::repository));
  } else if (config::is_locked(below, "rules")) {
    throw InputError(
        fmt::format("{} has locked the `rules`, so its repositories cannot have their own", owner_of(subject)));
  } else {
    static_cast<void>(config::parse_rules(text));
  }
  auto layers = layers_of(db, subject);
  layers.top()[kind] = {.text = text, .source = std::string(store::from_admin)};
  return resolve(db, layers);
}

InForce try_unsetting(store::Db& db, std::string_view subject, DocumentKind kind) {
  auto layers = layers_of(db, subject);
  auto& own = layers.top();
  own[kind] = {};
  own.follow(kind, store::policy_file(db, own.id, kind).value_or(store::PolicyFile{}));
  return resolve(db, layers);
}

void save(store::Db& db, const Edit& edit, std::string_view bytes) {
  layer_to_edit(db, edit);
  store_text(db, edit, config::decode_text(bytes), "");
}

void roll_back(store::Db& db, const Edit& edit, int version) {
  auto earlier = store::document(db, layer_to_edit(db, edit).id, edit.kind, version);
  if (!earlier) throw InputError(fmt::format("there is no version {} of the {}", version, name_of(edit.kind)));
  if (earlier->source == store::from_defaults || !earlier->unreadable.empty()) {
    throw InputError(
        fmt::format("version {} only records that there were no {} to read; `unset` follows the file again", version,
                    name_of(edit.kind)));
  }
  store_text(db, edit, std::move(earlier->text), fmt::format(": version {} again", version));
}

void unset(store::Db& db, const Edit& edit) {
  const auto layer = layer_to_edit(db, edit);
  auto file = store::policy_file(db, layer.id, edit.kind);
  const bool is_lost = file && !file->path.empty() && file->commit.empty();
  if (is_lost) store::set_policy_file(db, layer.id, edit.kind, file.emplace());
  if (layer.follows_file(edit.kind) && !is_lost) return;
  Layer following;
  following[edit.kind].author = edit.author;
  following.follow(edit.kind, file.value_or(store::PolicyFile{}));
  const bool has_file = file && !file->path.empty();
  add_version(db, edit, following[edit.kind], has_file ? ": unset, following " + file->path : ": unset");
}

bool note_file(store::Db& db, const std::string& subject, DocumentKind kind, const store::PolicyFile& file,
               Instant now) {
  store::set_policy_file(db, store::reserve_repo(db, subject), kind, file);
  const auto before = layers_of(db, subject).top();
  auto after = before;
  after.follow(kind, file);
  if (after == before) return false;
  add_version(db, {.subject = subject, .kind = kind, .time = now}, after[kind],
              file.path.empty() ? fmt::format(": the {} file is gone", name_of(kind)) : ": " + after[kind].author);
  return true;
}

std::vector<store::RepoId> governed_by(store::Db& db, std::string_view subject) {
  std::vector<store::RepoId> ids;
  for (const auto& repo : store::repos_of(db, owner_of(subject))) {
    if (is_owner(subject) || equals_ignoring_case(repo.remote.name, subject)) ids.push_back(repo.id);
  }
  return ids;
}

}  // namespace mergebot::policy
