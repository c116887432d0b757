#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "policy/edits.hpp"
#include "server/web/pages.hpp"

/// The editor of rules and settings: editor.cpp has its review, editor_page.cpp shows it and editor_submit.cpp saves.
namespace mergebot::server::web {

struct EditorView {
  store::DocumentKind kind;
  store::Document current;
  std::string text;                          // in the editor
  int restoring = 0;                         // the version that the text is, in a rollback
  bool unsetting = false;                    // what is saved is to give way to the file, the owner's or the defaults
  std::string errors;                        // one on each line
  std::optional<store::Document> overtaken;  // the version that the edit began from, if it conflicts with a later one
  std::optional<policy::InForce> draft;      // what the text would put in force
  std::optional<engine::Preview> review;     // once the text is ready to be saved
  std::string notice;
  int status = 200;
};

[[nodiscard]] store::Document current_version(const RepoVisit& at, store::DocumentKind kind);
/// Version 0 is the defaults.
[[nodiscard]] store::Document version_numbered(const RepoVisit& at, store::DocumentKind kind, std::string_view text);
/// Where the repository has no rules of its own, those that serve it, as a start.
[[nodiscard]] std::string text_of_version(const RepoVisit& at, store::DocumentKind kind,
                                          const store::Document& document);
[[nodiscard]] std::string editor_path(const RepoVisit& at, store::DocumentKind kind);

/// Stands for what the admin was shown, so that nothing else is saved.
[[nodiscard]] std::string review_mark(const EditorView& view);
[[nodiscard]] Value describe_review(const RepoVisit& at, const EditorView& view);

[[nodiscard]] http::Response render_editor(const RepoVisit& at, const EditorView& view);

}  // namespace mergebot::server::web
