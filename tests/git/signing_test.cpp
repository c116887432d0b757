#include <catch2/catch.hpp>

#include "base/errors.hpp"
#include "git/fixture.hpp"

namespace mergebot::git {

TEST_CASE("git verifies a signed commit, which keeps its id when it is written again") {
  Fixture repo;
  const std::string type = GENERATE("ed25519", "rsa -b 2048");
  repo.options.signing_key = repo.sh("ssh-keygen -q -N '' -f ../key -t " + type + "; cat ../key");
  repo.options.committer_name = "Lander";
  repo.options.committer_email = "lander@example.com";
  repo.reopen();
  repo.fetch({repo.root});
  const Id tree = repo.mirror->commit(repo.root).tree;
  const Id id = repo.write(tree, repo.root);

  CHECK(repo.write(tree, repo.root) == id);
  CHECK(repo.mirror->commit(id).message == "Land\n");
  CHECK(repo.mirror->committer_for({.email = "bot@example.com"}).email == repo.mirror->commit(id).committer.email);
  REQUIRE(repo.mirror->push({{"refs/heads/main", id}}).status == PushStatus::pushed);
  CHECK(repo.sh("echo lander@example.com $(cat ../key.pub) >../signers; git fsck --strict >&2;"
                "git -c gpg.ssh.allowedSignersFile=../signers log -1 --format='%G? %GS, %cn <%ce>, %an' main") ==
        "G lander@example.com, Lander <lander@example.com>, Bot");
}

TEST_CASE("a key that cannot sign is refused at once, with the cause") {
  const auto [script, cause] = GENERATE(table<std::string, std::string>({
      {"-t ed25519 -N secret -a 1; cat ../key", "has a passphrase"},
      {"-t ecdsa -N ''; cat ../key", "neither Ed25519 nor RSA"},
      {"-t ed25519 -N ''; cat ../key.pub", "not a private key"},
      {"-t ed25519 -N ''; head -n 3 ../key", "not a private key"},
  }));
  Fixture repo;
  repo.options.signing_key = repo.sh("ssh-keygen -q -f ../key " + script);
  CHECK_THROWS_AS(repo.reopen(), InputError);
  CHECK_THROWS_WITH(repo.reopen(), Catch::Contains(cause));
}

}  // namespace mergebot::git
