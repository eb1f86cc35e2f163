#include "open_mpi.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

#include "core/text.hpp"

namespace epitome::parallel {
namespace {

namespace fs = std::filesystem;

/// The value of `mtl` in a file of settings, or "".
std::string fabrics_in(fs::path const& settings) {
    std::string value;
    std::ifstream file(settings);
    for (std::string line; std::getline(file, line);) {
        auto const equals = line.find('=');
        if (equals != std::string::npos && trimmed(line.substr(0, equals)).ends_with("mtl") &&
            line.find('#') > equals) {
            value = trimmed(line.substr(equals + 1, line.find('#') - equals - 1));
        }
    }
    return value;
}

}  // namespace

void leave_out_absent_fabrics() {
    std::error_code ignored;
    fs::path const site = EPITOME_OPEN_MPI_SETTINGS;
    char const* const home = std::getenv("HOME");
    if (home == nullptr || site.empty() || !fs::exists(site / "openmpi-mca-params.conf", ignored) ||
        !fabrics_in(site / "openmpi-mca-params-override.conf").empty() ||
        !fabrics_in(fs::path(home) / ".openmpi/mca-params.conf").empty()) {
        return;
    }
    for (auto* const* entry = environ; *entry != nullptr; ++entry) {
        // Such variables may name other files of settings, or another installation.
        if (std::string_view const variable = *entry;
            variable.starts_with("OMPI_MCA_mca_") || variable.starts_with("OPAL_")) {
            return;
        }
    }
    for (auto const& device : fs::directory_iterator("/dev", ignored)) {
        if (auto const name = device.path().filename().string();
            name.starts_with("hfi1") || name.starts_with("ipath")) {
            return;
        }
    }
    auto const fabrics = fabrics_in(site / "openmpi-mca-params.conf");
    if (fabrics.empty() || fabrics.starts_with('^')) {
        auto const excluded = (fabrics.empty() ? "^" : fabrics + ',') + "psm,psm2";
        setenv("OMPI_MCA_mtl", excluded.c_str(), /*replace=*/0);
    }
}

void send_without_delay() {
    std::error_code ignored;
    for (auto const& open : fs::directory_iterator("/proc/self/fd", ignored)) {
        int const is_on = 1;
        setsockopt(std::stoi(open.path().filename()), IPPROTO_TCP, TCP_NODELAY, &is_on,
                   sizeof is_on);
    }
}

}  // namespace epitome::parallel
