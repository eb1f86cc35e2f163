/// A rank's Python, which python_child.py serves.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "outside/code_files.hpp"
#include "outside/peak_meter.hpp"
#include "outside/server.hpp"

namespace epitome::experiments {

/// It starts at the first use, and again after a crash. The interpreter is the one that
/// EPITOME_PYTHON names, or else the first that has NumPy of the PATH's python3 and the build's.
///
/// What the user's code raises comes out as an InputError with its file and line.
class Python {
public:
    /// `files` must outlive it.
    explicit Python(CodeFiles const& files) : files_(files) {}

    /// Checks, without running the file, that it compiles and has the function's name in it.
    void check(Code const& code, Execution const& execution) {
        send_file("check", code, execution);
    }

    /// Runs the function's file unless that has been done, and returns its parameters' names.
    std::vector<std::string> const& load(Code const& code, Execution const& execution);

    /// After `load`.
    [[nodiscard]] Reply call(Code const& code, Call const& call, Execution const& execution);

    [[nodiscard]] bool has_loaded(Code const& code) const {
        return server_ && server_->is_usable() && parameters_.contains(&code);
    }

private:
    void start(Execution const& execution);
    std::string ask(std::string_view request, Execution const& execution);
    std::string send_file(std::string_view action, Code const& code, Execution const& execution);

    CodeFiles const& files_;
    std::optional<Server> server_;
    std::optional<PeakMeter> meter_;
    std::map<Code const*, std::vector<std::string>> parameters_;
};

}  // namespace epitome::experiments
