#include "open_mpi.hpp"

#include <glob.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

#include "core/text.hpp"

namespace epitome::parallel {
namespace {

namespace fs = std::filesystem;

/// Components of one of Open MPI's frameworks, and a pattern for the devices that they drive.
struct Fabric {
    std::string framework;
    std::string components;
    char const* devices;
};

/// The value of a key in a file of settings, or "".
std::string setting_in(fs::path const& settings, std::string const& key) {
    std::string value;
    std::ifstream file(settings);
    for (std::string line; std::getline(file, line);) {
        line.resize(std::min(line.find('#'), line.size()));
        auto const equals = line.find('=');
        if (equals != std::string::npos && trimmed(line.substr(0, equals)).ends_with(key)) {
            value = trimmed(line.substr(equals + 1));
        }
    }
    return value;
}

}  // namespace

void leave_out_absent_fabrics() {
    fs::path const site = EPITOME_OPEN_MPI_SETTINGS;
    char const* const home = std::getenv("HOME");
    if (home == nullptr || site.empty() || !std::ifstream(site / "openmpi-mca-params.conf")) {
        return;
    }
    for (auto* const* entry = environ; *entry != nullptr; ++entry) {
        // Such variables may name other files of settings, or another installation.
        if (std::string_view const variable = *entry; variable.starts_with("OMPI_MCA_mca_") ||
                                                      variable.starts_with("OPAL_PREFIX=") ||
                                                      variable.starts_with("OPAL_SYSCONFDIR=")) {
            return;
        }
    }
    for (auto const& [key, components, devices] :
         {Fabric{"mtl", "psm,psm2", "/dev/{hfi1,ipath}*"},
          Fabric{"btl", "ofi", "{/sys/class/{infiniband,cxi}/*,/dev/{hfi1,kgni}*}"}}) {
        glob_t found{};
        bool const is_absent = glob(devices, GLOB_BRACE, nullptr, &found) == GLOB_NOMATCH;
        globfree(&found);
        auto const usual = setting_in(site / "openmpi-mca-params.conf", key);
        if (is_absent && (usual.empty() || usual.starts_with('^')) &&
            setting_in(site / "openmpi-mca-params-override.conf", key).empty() &&
            setting_in(fs::path(home) / ".openmpi/mca-params.conf", key).empty()) {
            auto excluded = usual.empty() ? "^" : usual + ',';
            excluded += components;
            setenv(("OMPI_MCA_" + key).c_str(), excluded.c_str(), /*replace=*/0);
        }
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
