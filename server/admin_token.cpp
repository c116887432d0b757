#include "server/admin_token.hpp"

#include "server/secrets.hpp"

namespace mergebot::server {

AdminToken::Verdict AdminToken::check(std::string_view given, const std::string& address) {
  if (given.empty()) return Verdict::wrong;
  if (!same_secret(given, token_)) return tries_.take(address) ? Verdict::wrong : Verdict::too_many_tries;
  return token_.size() >= unguessable_length || tries_.has_some(address) ? Verdict::right : Verdict::too_many_tries;
}

std::string AdminToken::bound_digest(const std::string& secret) const { return digest_of(digest_of(token_) + secret); }

}  // namespace mergebot::server
