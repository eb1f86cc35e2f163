/// Removes unfinished outputs when a signal ends the process, as a launcher's does after another
/// rank is lost.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace epitome::io {

/// Marks a file or an empty folder for as long as it lives.
class Leftover {
public:
    explicit Leftover(std::filesystem::path const& path);
    Leftover(Leftover const&) = delete;
    Leftover& operator=(Leftover const&) = delete;
    ~Leftover();

private:
    std::string path_;
    std::size_t slot_ = 0;
};

/// From now on SIGTERM, SIGINT, SIGHUP and SIGPIPE remove what is marked, the latest first, and
/// then end the process as usual.
void remove_leftovers_on_signals();

}  // namespace epitome::io
