#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "config/documents.hpp"
#include "config/layers.hpp"
#include "engine/app/documents.hpp"
#include "server/secrets.hpp"
#include "server/web/diff.hpp"
#include "server/web/files.hpp"
#include "server/web/pages.hpp"
#include "server/web/wording.hpp"
#include "store/activity.hpp"

namespace mergebot::server::web {
namespace {

using store::Document;
using store::DocumentKind;

constexpr std::size_t most_versions_listed = 100;
constexpr std::size_t most_verdict_changes_listed = 100;

/// built_in_rules(), as a start for the first edit.
constexpr const char* default_rules_text = "- name: Default\n  patterns: [\"*\"]\n  approved_by: [\"role:write\"]\n";

struct EditorView {
  DocumentKind kind;
  Document current;
  std::string text;                       // in the editor
  int restoring = 0;                      // the version that the text is, in a rollback
  std::string errors;                     // one on each line
  std::optional<Document> overtaken;      // the version that the edit began from, if another has been saved since
  std::optional<engine::Preview> review;  // once the text is ready to be saved
  std::string notice;
  int status = 200;
};

std::string text_of_version(DocumentKind kind, const Document& document) {
  return kind == DocumentKind::rules && document.source == store::from_defaults ? default_rules_text : document.text;
}

Document current_version(const RepoVisit& at, DocumentKind kind) {
  return at.read([&](store::Db& db) { return store::latest_document(db, at.repo.id, kind); });
}

/// Version 0 is the defaults.
Document version_numbered(const RepoVisit& at, DocumentKind kind, std::string_view text) {
  const auto number = number_in(text);
  if (number == 0) return {};
  auto found = at.read(
      [&](store::Db& db) { return store::document(db, at.repo.id, kind, static_cast<int>(number.value_or(-1))); });
  if (!found) throw HttpError(404, fmt::format("The {} have no such version.", name_of(kind)));
  return std::move(*found);
}

std::string editor_path(const RepoVisit& at, DocumentKind kind) {
  return fmt::format("{}/{}", at.path(), name_of(kind));
}

/// Stands for what the admin was shown, so that nothing else is saved.
std::string review_mark(const EditorView& view) {
  return digest_of(fmt::format("{} {}", view.current.version, view.text));
}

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

Value describe_review(const RepoVisit& at, const EditorView& view) {
  if (!view.review) return false;
  auto changes = view.review->changes;
  const std::string summary =
      changes.empty() ? "No open PR would change verdict. Those untouched since the bot was installed are left out."
                      : counted(std::ssize(changes), "open PR") + " would change verdict.";
  changes.resize(std::min(changes.size(), most_verdict_changes_listed));
  const auto describe = [&](const engine::VerdictChange& change) {
    const auto& blockers = (change.after.blockers.empty() ? change.before : change.after).blockers;
    const std::string title = at.read([&](store::Db& db) { return store::pull_title(db, at.repo.id, change.pull); });
    return Object{{"pull", at.pull(change.pull, title)},
                  {"before", readiness_badge(change.before.readiness())},
                  {"after", readiness_badge(change.after.readiness())},
                  {"why", from_markdown((change.after.blockers.empty() ? "No longer: " : "") + blockers.at(0).cause)}};
  };
  return Object{{"mark", review_mark(view)},
                {"diff", describe_diff(text_of_version(view.kind, view.current), view.text)},
                {"summary", summary},
                {"judged", counted(view.review->judged, "open PR")},
                {"unjudged", view.review->unjudged == 0 ? Value(false) : Value(view.review->unjudged)},
                {"changes", list_of(changes, describe)}};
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

http::Response render_editor(const RepoVisit& at, const EditorView& view) {
  const bool is_rules = view.kind == DocumentKind::rules;
  const std::string name(name_of(view.kind));
  auto history = at.read([&](store::Db& db) { return store::document_history(db, at.repo.id, view.kind); });
  history.resize(std::min(history.size(), most_versions_listed));
  const auto stored = [&](const Document& each) { return describe_stored_version(at, each, view.current.version); };
  const auto layers = at.read([&](store::Db& db) { return policy::layers_of(db, at.repo); });
  const auto resolved = at.read([&](store::Db& db) { return policy::resolve(db, layers); });
  const auto notes = at.read([&](store::Db& db) { return policy::notes_on(db, layers, resolved, view.kind); });
  Value conflict = false;
  if (view.overtaken) {
    conflict = Object{
        {"theirs", stored(view.current)},
        {"diff", describe_diff(text_of_version(view.kind, *view.overtaken), text_of_version(view.kind, view.current))}};
  }
  Object values{{"kind", name},
                {"is_rules", is_rules},
                {"editor_path", editor_path(at, view.kind)},
                {"can_edit", at.pages.access.may_edit(at.visit.viewer, at.repo)},
                {"version", view.current.version},
                {"origin", is_rules ? resolved.rules.origin : ""},
                {"origins", is_rules ? List() : describe_origins(resolved.settings)},
                {"problem", is_rules ? resolved.rules.problem : resolved.settings.problem},
                {"notes", list_of(notes,
                                  [](const std::string& note) {
                                    return Object{{"note", from_markdown(note)}};
                                  })},
                {"follows_file", view.current.source == store::from_repository},
                {"text", view.text},
                {"restoring", view.restoring == 0 ? Value(false) : Value(view.restoring)},
                {"notice", view.notice},
                {"has_errors", !view.errors.empty()},
                {"errors", describe_errors(view)},
                {"conflict", std::move(conflict)},
                {"review", describe_review(at, view)},
                {"history", list_of(history, stored)},
                {"example", embedded_files().at("config/" + name + ".yaml")},
                {"paths", at.visit.query("paths")},
                {"approvers", is_rules && resolved.rules.problem.empty()
                                  ? describe_approvers(resolved.rules.rules, resolved.settings.settings.merge.coverage,
                                                       at.visit.query("paths"))
                                  : Value(false)}};
  return at.render("/" + name, {"editor", in_words(name), std::move(values), view.status});
}

Policy try_draft(const RepoVisit& at, DocumentKind kind, const std::string& text) {
  return at.read(
      [&](store::Db& db) { return policy::for_the_gate(policy::try_out(db, at.repo.remote.name, kind, text)); });
}

/// Throws StaleVersion if somebody was quicker.
http::Response save_edit(const RepoVisit& at, const EditorView& view) {
  const policy::Edit edit{at.repo.remote.name, view.kind, at.visit.viewer.name(), view.current.version, at.now};
  store::Store& store = at.pages.backend.store;
  const Document saved = view.restoring != 0 ? engine::roll_back_document(store, edit, view.restoring)
                                             : engine::save_document(store, edit, view.text);
  return at.pages.site.redirect(fmt::format("{}?saved={}", editor_path(at, view.kind), saved.version));
}

/// A rollback sends no text until it has been reviewed. Changing the text then makes it an ordinary edit.
void read_submitted_text(const RepoVisit& at, EditorView& view) {
  const Visit& visit = at.visit;
  const Document restored =
      visit.field("restore").empty() ? Document{} : version_numbered(at, view.kind, visit.field("restore"));
  view.text = visit.form.contains("text") ? visit.field("text") : text_of_version(view.kind, restored);
  view.text = config::decode_text(view.text);
  if (restored.source != store::from_defaults && restored.text == view.text) view.restoring = restored.version;
}

}  // namespace

http::Response editor_page(DocumentKind kind, const RepoVisit& at) {
  EditorView view{kind, current_version(at, kind)};
  view.text = text_of_version(kind, view.current);
  if (at.visit.query("saved") == std::to_string(view.current.version)) {
    view.notice = fmt::format("Saved as version {}.", view.current.version);
  }
  if (kind == DocumentKind::rules && view.current.source == store::from_defaults) {
    const auto inherited = at.read([&](store::Db& db) { return policy::in_force(db, at.repo.remote.name).rules.text; });
    if (!inherited.empty()) view.text = inherited;
    return render_editor(at, view);
  }
  try {
    static_cast<void>(try_draft(at, kind, view.text));
  } catch (const InputError& error) {
    view.errors = error.what();
  }
  return render_editor(at, view);
}

http::Response submit_edit(DocumentKind kind, const RepoVisit& at) {
  at.pages.access.require_editor(at.visit.viewer, at.repo);
  EditorView view{kind, current_version(at, kind)};
  const Document base = version_numbered(at, kind, at.visit.field("version"));
  try {
    read_submitted_text(at, view);
    if (base.version != view.current.version) throw policy::StaleVersion("another version has been saved");
    const Policy draft = try_draft(at, kind, view.text);
    if (view.current.source == store::from_admin && view.text == view.current.text) {
      view.notice = "Nothing has changed, so there is nothing to save.";
    } else if (at.visit.field("save") == review_mark(view)) {
      return save_edit(at, view);
    } else {
      if (!at.visit.field("save").empty()) view.notice = "Not saved yet: the text changed after its review.";
      view.review = at.pages.backend.engine.preview(at.repo.id, draft);
    }
  } catch (const policy::StaleVersion&) {
    view.current = current_version(at, kind);
    view.overtaken = base;
    view.status = 409;
  } catch (const InputError& error) {
    view.errors = error.what();
    view.status = 422;
    // The form goes on from the current version, which the admin must not pass over unawares.
    if (base.version != view.current.version) view.overtaken = base;
  }
  return render_editor(at, view);
}

http::Response version_page(DocumentKind kind, const RepoVisit& at) {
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
                {"diff", describe_diff(text_of_version(kind, previous), text_of_version(kind, shown))},
                {"text", text_of_version(kind, shown)}};
  return at.render("/" + name,
                   {"version", fmt::format("{}, version {}", in_words(name), shown.version), std::move(values)});
}

}  // namespace mergebot::server::web
