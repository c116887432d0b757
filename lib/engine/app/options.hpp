#pragma once

#include <string>

#include "base/side_by_side.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "engine/repo/notices.hpp"

namespace mergebot::engine {

struct Options {
  Strings handles;         // empty: the App's or account's name
  Strings allowed_owners;  // empty: the App's owner, or anybody for an account
  Duration reconcile_interval = std::chrono::seconds(60);
  std::string public_url;
  PostNotice post_notice;
  RunJobs run_jobs = side_by_side;
};

}  // namespace mergebot::engine
