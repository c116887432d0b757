#include "engine/repo/remote.hpp"

#include <optional>
#include <string>
#include <utility>

#include "base/errors.hpp"
#include "forge/refusal.hpp"

namespace mergebot::engine {

std::optional<Sha> fetch_tip(forge::Refs& refs, git::Mirror& mirror, const std::string& branch) {
  auto tip = refs.branch_tip(branch);
  if (tip && !mirror.fetch({*tip})) throw TransientError("the branch's tip cannot be fetched yet");
  return tip;
}

bool mirror_has(git::Mirror& mirror, const Sha& commit) {
  try {
    // Not fetch() first: it takes whatever it finds in the mirror for something that the forge has too.
    return mirror.commit(commit).id == commit;
  } catch (const git::Failure&) {
    return mirror.fetch({commit});
  }
}

Account account_of(forge::Members& members, const std::string& login) {
  try {
    return members.account(login);
  } catch (const forge::Refused&) {
    return {.login = login, .name = login, .email = login + "@users.noreply.invalid"};
  }
}

git::RemoteSource remote_of(forge::Refs& refs, std::string name) {
  return [&refs, name = std::move(name)](bool renew) {
    auto access = refs.git_access(name, renew);
    return git::Remote{std::move(access.url), std::move(access.authorization), access.may_be_unknown,
                       access.may_lack_grants};
  };
}

}  // namespace mergebot::engine
