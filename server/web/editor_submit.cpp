#include <fmt/core.h>

#include <string>
#include <utility>

#include "config/documents.hpp"
#include "engine/app/documents.hpp"
#include "server/web/diff.hpp"
#include "server/web/editor.hpp"

namespace mergebot::server::web {
namespace {

using store::Document;

http::Response show_as_saved(const RepoVisit& at, store::DocumentKind kind, const Document& saved) {
  return at.pages.site.redirect(fmt::format("{}?saved={}", editor_path(at, kind), saved.version));
}

/// Throws StaleVersion if somebody was quicker.
Document save_edit(const RepoVisit& at, const EditorView& view) {
  const policy::Edit edit{at.repo.remote.name, view.kind, at.visit.viewer.name(), view.current.version, at.now};
  store::Store& store = at.pages.backend.store;
  if (view.unsetting) return engine::unset_document(store, edit);
  return view.restoring != 0 ? engine::roll_back_document(store, edit, view.restoring)
                             : engine::save_document(store, edit, view.text);
}

/// A rollback or an unsetting sends no text until it has been reviewed. Changing the text then makes it an ordinary
/// edit.
void read_submitted_text(const RepoVisit& at, EditorView& view) {
  const Visit& visit = at.visit;
  Document meant =
      visit.field("restore").empty() ? Document{} : version_numbered(at, view.kind, visit.field("restore"));
  const bool unsets =
      !visit.field("unset").empty() || (!visit.field("restore").empty() && meant.source == store::from_defaults);
  if (unsets) {
    const auto file = at.read([&](store::Db& db) { return store::policy_file(db, at.repo.id, view.kind); });
    meant = file && !file->path.empty() ? Document{.text = file->text, .source = std::string(store::from_repository)}
                                        : Document{};
  }
  const auto text = text_of_version(at, view.kind, meant);
  view.text = visit.form.contains("text") ? visit.field("text") : text;
  view.text = config::decode_text(view.text);
  view.unsetting = unsets && view.text == text;
  if (!unsets && view.text == text) view.restoring = meant.version;
}

/// As after a double click on Save.
bool is_saved_already(const EditorView& view) {
  const bool stored = view.current.source == store::from_admin;
  return view.unsetting ? !stored : stored && view.text == view.current.text;
}

/// Brings the changes that were saved since `base` into the draft. False if that takes a person.
bool take_in_newer_version(const RepoVisit& at, EditorView& view, const Document& base) {
  view.notice = fmt::format("Not saved yet: {} saved version {} meanwhile.", view.current.author, view.current.version);
  if (view.unsetting || view.restoring != 0) return true;
  auto merged =
      merge_texts(text_of_version(at, view.kind, base), view.text, text_of_version(at, view.kind, view.current));
  view.text = std::move(merged.text);
  if (merged.conflicts == 0) {
    view.notice += " Those changes are now in your draft too.";
    return true;
  }
  view.notice.clear();
  view.overtaken = base;
  view.status = 409;
  return false;
}

/// Throws InputError unless it may be stored.
policy::InForce try_draft(const RepoVisit& at, const EditorView& view) {
  if (const int line = first_conflict_marker(view.text)) {
    throw InputError(fmt::format(
        "line {}: two versions of these lines are still here. Keep what you want, and delete the three marker lines",
        line));
  }
  return at.read([&](store::Db& db) {
    const auto& name = at.repo.remote.name;
    return view.unsetting ? policy::try_unsetting(db, name, view.kind)
                          : policy::try_out(db, name, view.kind, view.text);
  });
}

http::Response review_or_save(const RepoVisit& at, EditorView& view) {
  const Visit& visit = at.visit;
  const Document base = version_numbered(at, view.kind, visit.field("version"));
  read_submitted_text(at, view);
  if (!visit.field("save").empty() && is_saved_already(view)) return show_as_saved(at, view.kind, view.current);
  if (base.version != view.current.version && !take_in_newer_version(at, view, base)) return render_editor(at, view);

  view.draft = try_draft(at, view);
  if (is_saved_already(view)) {
    if (!visit.form.contains("look_up")) view.notice = "Nothing has changed, so there is nothing to save.";
  } else if (visit.field("save") == review_mark(view)) {
    return show_as_saved(at, view.kind, save_edit(at, view));
  } else if (!visit.form.contains("look_up")) {
    if (!visit.field("save").empty() && view.notice.empty())
      view.notice = "Not saved yet: the text changed after its review.";
    view.review = at.pages.backend.engine.preview(at.repo.id, policy::for_the_gate(*view.draft));
  }
  return render_editor(at, view);
}

}  // namespace

http::Response submit_edit(store::DocumentKind kind, const RepoVisit& at) {
  at.pages.access.require_editor(at.visit.viewer, at.repo);
  for (;;) {
    EditorView view{kind, current_version(at, kind)};
    try {
      return review_or_save(at, view);
    } catch (const policy::StaleVersion&) {
      continue;  // another was saved just now, and the next round takes it in
    } catch (const InputError& error) {
      view.errors = error.what();
      view.status = 422;
      // The form goes on from the current version, which the admin must not pass over unawares.
      if (const auto base = version_numbered(at, kind, at.visit.field("version"));
          base.version != view.current.version && view.notice.empty())
        view.overtaken = base;
      return render_editor(at, view);
    }
  }
}

}  // namespace mergebot::server::web
