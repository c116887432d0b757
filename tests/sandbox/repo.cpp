#include "sandbox/repo.hpp"

#include <utility>

#include "sandbox/events.hpp"
#include "sandbox/state.hpp"

namespace mergebot::sandbox {

Repo::Repo(Site& site, const std::string& name, Repo* upstream) {
  const auto id = site.next_id();
  GitStore store(site.directory / std::to_string(id), site.clock, upstream ? &upstream->state().git : nullptr);
  state_ = std::make_unique<RepoState>(RepoState{site, id, name, upstream, std::move(store)});
  state_->git.set_default_branch(state_->default_branch);
}

Repo::~Repo() = default;

std::string Repo::name() const {
  const auto lock = state_->lock();
  return state_->name;
}

std::string Repo::url() const {
  const auto lock = state_->lock();
  return state_->url();
}

std::string Repo::default_branch() const { return state_->default_branch; }

void Repo::rename(const std::string& name) {
  const auto lock = state_->lock();
  state_->former_names.push_back(std::exchange(state_->name, name));
  for (auto& [number, topic] : state_->topics) {
    if (topic.source == this) topic.pull.head_repo = name;
  }
  announce_repository(*state_, "renamed");
}

void Repo::set_installed(bool installed) {
  const auto lock = state_->lock();
  state_->installed = installed;
}

void Repo::rename_default_branch(const std::string& name) {
  const auto lock = state_->lock();
  const auto former = std::exchange(state_->default_branch, name);
  set_branch(name, tip(former));
  state_->git.set_default_branch(name);
  delete_branch(former);
}

void Repo::make_private() {
  const auto lock = state_->lock();
  state_->is_private = true;
  announce_repository(*state_, "privatized");
}

void Repo::set_role(const std::string& login, Role role) {
  const auto lock = state_->lock();
  state_->roles[login] = role;
}

void Repo::define_labels(const Strings& names) {
  const auto lock = state_->lock();
  state_->labels.insert(names.begin(), names.end());
}

void Repo::protect(const std::string& branch, Protection protection) {
  const auto lock = state_->lock();
  state_->protections[branch] = std::move(protection);
}

Repo& Repo::fork(const std::string& login) {
  const auto lock = state_->lock();
  auto& repos = state_->site.repos;
  for (const auto& repo : repos) {
    if (repo->state().upstream == this && repo->state().owner() == login) return *repo;
  }
  repos.push_back(std::make_unique<Repo>(state_->site, login + state_->name.substr(state_->name.find('/')), this));
  repos.back()->state().git.set_ref("refs/heads/" + default_branch(), tip(default_branch()));
  return *repos.back();
}

Sha Repo::commit(const std::string& branch, const Files& files, const std::string& message, const std::string& by) {
  const auto lock = state_->lock();
  const Sha parent = tip(branch).empty() ? tip(default_branch()) : tip(branch);
  Sha id = write_commit({.parents = {parent}, .files = files, .message = message, .author = by});
  set_branch(branch, id, by);
  return id;
}

Sha Repo::write_commit(const NewCommit& commit) {
  const auto lock = state_->lock();
  return state_->git.write(commit);
}

void Repo::set_branch(const std::string& branch, const Sha& commit, const std::string& by) {
  const auto lock = state_->lock();
  const RefMove move{"refs/heads/" + branch, tip(branch), commit};
  if (move.before == move.after) return;
  state_->git.set_ref(move.ref, commit);
  after_push(*this, move, by);
}

void Repo::delete_branch(const std::string& branch, const std::string& by) { set_branch(branch, {}, by); }

Sha Repo::merge_into(const std::string& branch, const Sha& commit, const std::string& by) {
  const auto lock = state_->lock();
  const auto tree = state_->git.merge(tip(branch), commit);
  if (!tree) throw Rejected(409, "Merge conflict");
  Sha id = write_commit({.parents = {tip(branch), commit},
                         .message = "Merge " + short_sha(commit) + " into " + branch,
                         .author = by,
                         .tree = *tree});
  set_branch(branch, id, by);
  return id;
}

Sha Repo::tip(const std::string& branch) const {
  const auto lock = state_->lock();
  return state_->tip(branch);
}

std::map<std::string, Sha> Repo::branches() const {
  const auto lock = state_->lock();
  return state_->git.refs("refs/heads/");
}

std::map<std::string, Sha> Repo::tags() const {
  const auto lock = state_->lock();
  return state_->git.refs("refs/tags/");
}

std::optional<std::string> Repo::file(const std::string& revision, const std::string& path) const {
  return state_->git.file(revision, path);
}

std::vector<Commit> Repo::log(const std::string& revisions) const {
  return state_->git.log({"--first-parent", revisions});
}

std::string Repo::git(const Strings& arguments) const { return state_->git.run(arguments); }

}  // namespace mergebot::sandbox
