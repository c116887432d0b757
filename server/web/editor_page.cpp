#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "config/documents.hpp"
#include "config/layers.hpp"
#include "engine/app/documents.hpp"
#include "server/web/diff.hpp"
#include "server/web/editor.hpp"
#include "server/web/files.hpp"
#include "server/web/wording.hpp"
#include "store/activity.hpp"

namespace mergebot::server::web {
namespace {

using store::Document;
using store::DocumentKind;

constexpr std::size_t most_versions_listed = 100;

Object describe_stored_version(const RepoVisit& at, const Document& document, int newest) {
  return {{"number", document.version},
          {"author", document.author},
          {"from_file", document.source != store::from_admin},
          {"when", relative_time(document.created_at, at.now)},
          {"is_current", document.version == newest}};
}

List describe_errors(const EditorView& view) {
  const auto lines = split_lines(view.text);
  return list_of(split_lines(view.errors), [&](std::string_view error) {
    const std::size_t colon = error.find(": ");
    const bool located = error.starts_with("line ") && colon != std::string_view::npos;
    const auto line = located ? number_in(error.substr(5, colon - 5)).value_or(0) : 0;
    return Object{{"line", line == 0 ? Value(false) : Value(line)},
                  {"message", from_markdown(line == 0 ? error : error.substr(colon + 2))},
                  {"source", line >= 1 && line <= std::ssize(lines) ? shorten(lines[line - 1], 300) : ""}};
  });
}

List describe_origins(const policy::SettingsInForce& settings) {
  const Json values = config::settings_to_json(settings.settings);
  return list_of(settings.origins, [&](const auto& origin) {
    const auto& value = values.at(Json::json_pointer("/" + replace_all(origin.first, ".", "/")));
    return Object{{"key", origin.first},
                  {"value", shorten(value.dump(), 300)},
                  {"from", origin.second},
                  {"locked", config::is_locked(settings.settings, origin.first)}};
  });
}

/// As a rollback or an unsetting noted in the audit log.
std::map<std::int64_t, std::string> notes_of_versions(const RepoVisit& at, DocumentKind kind) {
  const store::AuditFilter filter{.action = fmt::format("{}_edited", name_of(kind))};
  std::map<std::int64_t, std::string> notes;
  for (const auto& entry :
       at.read([&](store::Db& db) { return store::filtered_audit(db, at.repo.id, filter, most_versions_listed); })) {
    const auto parts = split(entry.detail, ": ");
    if (parts.size() < 2 || entry.actor.empty()) continue;
    const auto note =
        parts[1].ends_with(" again") ? "rollback to " + replace_all(parts[1], " again", "") : std::string(parts[1]);
    notes[number_in(parts[0].substr(parts[0].find(' ') + 1)).value_or(0)] = note;
  }
  return notes;
}

/// Tells the script what to do with the draft that it keeps.
const char* what_the_editor_holds(const RepoVisit& at, const EditorView& view) {
  if (view.unsetting || view.restoring != 0) return "rollback";
  if (!at.visit.form.contains("text")) return "stored";
  return view.text == text_of_version(at, view.kind, view.current) ? "unchanged" : "draft";
}

void require_sight_of_owners_file(const RepoVisit& at, DocumentKind kind) {
  if (at.may_see_owners(kind)) return;
  throw HttpError(403, fmt::format("These {} build on the owner's, which are not public. Sign in as somebody who works "
                                   "on this repository.",
                                   name_of(kind)));
}

}  // namespace

http::Response render_editor(const RepoVisit& at, const EditorView& view) {
  const bool is_rules = view.kind == DocumentKind::rules;
  const std::string name(name_of(view.kind));
  auto history = at.read([&](store::Db& db) { return store::document_history(db, at.repo.id, view.kind); });
  history.resize(std::min(history.size(), most_versions_listed));
  auto version_notes = notes_of_versions(at, view.kind);
  const auto stored = [&](const Document& each) {
    auto values = describe_stored_version(at, each, view.current.version);
    values.push_back({"note", version_notes[each.version]});
    return values;
  };
  const std::string paths = at.visit.field("paths") + at.visit.query("paths");
  const auto layers = at.read([&](store::Db& db) { return policy::layers_of(db, at.repo); });
  const auto resolved = at.read([&](store::Db& db) { return policy::resolve(db, layers); });
  // While a draft is open, "Look up" answers for that.
  const auto& shown = view.draft ? *view.draft : resolved;
  const auto notes = at.read([&](store::Db& db) { return policy::notes_on(db, layers, resolved, view.kind); });
  Value conflict = false;
  if (view.overtaken) {
    conflict = Object{{"theirs", stored(view.current)},
                      {"diff", describe_diff(text_of_version(at, view.kind, *view.overtaken),
                                             text_of_version(at, view.kind, view.current))}};
  }
  Object values{{"kind", name},
                {"is_rules", is_rules},
                {"editor_path", editor_path(at, view.kind)},
                {"can_edit", at.pages.access.may_edit(at.visit.viewer, at.repo)},
                {"version", view.current.version},
                {"origin", is_rules ? resolved.rules.origin : ""},
                {"overruling", is_rules && !resolved.rules.overruled.empty() ? resolved.rules.text : ""},
                {"per_path", resolved.settings.settings.merge.coverage == Coverage::per_path},
                {"origins", is_rules ? List() : describe_origins(resolved.settings)},
                {"problem", is_rules ? resolved.rules.problem : resolved.settings.problem},
                {"notes", list_of(notes,
                                  [](const std::string& note) {
                                    return Object{{"note", from_markdown(note)}};
                                  })},
                {"follows_file", view.current.source == store::from_repository},
                {"text", view.text},
                {"restoring", view.restoring == 0 ? Value(false) : Value(view.restoring)},
                {"unsetting", view.unsetting},
                {"can_unset", view.current.source == store::from_admin},
                {"holds", what_the_editor_holds(at, view)},
                {"notice", view.notice},
                {"has_errors", !view.errors.empty()},
                {"errors", describe_errors(view)},
                {"conflict", std::move(conflict)},
                {"review", describe_review(at, view)},
                {"history", list_of(history, stored)},
                {"example", embedded_files().at("config/" + name + ".yaml")},
                {"paths", paths},
                {"approvers", is_rules && shown.rules.problem.empty()
                                  ? describe_approvers(at, shown.rules.rules, shown.settings.settings.merge, paths)
                                  : Value(false)}};
  return at.render("/" + name, {"editor", in_words(name), std::move(values), view.status});
}

http::Response editor_page(DocumentKind kind, const RepoVisit& at) {
  require_sight_of_owners_file(at, kind);
  EditorView view{kind, current_version(at, kind)};
  view.text = text_of_version(at, kind, view.current);
  if (at.visit.query("saved") == std::to_string(view.current.version)) {
    view.notice = fmt::format("Saved as version {}.", view.current.version);
  }
  if (view.current.source == store::from_defaults) return render_editor(at, view);
  try {
    static_cast<void>(
        at.read([&](store::Db& db) { return policy::try_out(db, at.repo.remote.name, kind, view.text); }));
  } catch (const InputError& error) {
    view.errors = error.what();
  }
  return render_editor(at, view);
}

http::Response version_page(DocumentKind kind, const RepoVisit& at) {
  require_sight_of_owners_file(at, kind);
  const Document shown = version_numbered(at, kind, at.visit.call.path.at("version"));
  if (shown.version == 0) throw_missing_page();
  const Document previous = version_numbered(at, kind, std::to_string(shown.version - 1));
  const int newest = current_version(at, kind).version;
  const std::string name(name_of(kind));
  Object values{{"kind", name},
                {"editor_path", editor_path(at, kind)},
                {"shown", describe_stored_version(at, shown, newest)},
                {"version", newest},
                {"can_restore", shown.version != newest && at.pages.access.may_edit(at.visit.viewer, at.repo)},
                {"diff", describe_diff(text_of_version(at, kind, previous), text_of_version(at, kind, shown))},
                {"text", text_of_version(at, kind, shown)}};
  return at.render("/" + name,
                   {"version", fmt::format("{}, version {}", in_words(name), shown.version), std::move(values)});
}

}  // namespace mergebot::server::web
