#include "outside/peak_meter.hpp"

#include <cstdlib>
#include <limits>

namespace epitome::experiments {
namespace {

/// It ticks only every few milliseconds, but takes only nanoseconds to read.
double coarse_seconds() {
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

/// From a line such as "VmHWM:  1688 kB".
double megabytes_in(char const* status, std::string_view label) {
    char const* const line = std::strstr(status, label.data());
    return line == nullptr ? std::numeric_limits<double>::quiet_NaN()
                           : static_cast<double>(std::atoll(line + label.size())) * 1024 / 1e6;
}

}  // namespace

PeakMeter::PeakMeter(std::string const& process)
    : status_("/proc/" + process + "/status", O_RDONLY),
      reset_("/proc/" + process + "/clear_refs", O_WRONLY) {}

bool PeakMeter::is_due() const {
    constexpr double seconds_between_readings = 0.0035;
    return coarse_seconds() - last_reading_ > seconds_between_readings;
}

void PeakMeter::start() {
    if (is_due()) {
        read_and_reset();
    }
}

double PeakMeter::stop(double seconds) {
    constexpr double shortest_measured = 1e-3;
    return seconds >= shortest_measured || is_due() ? read_and_reset() : held_mb_;
}

double PeakMeter::read_and_reset() {
    std::array<char, 8192> status{};
    // If this fails the text stays empty. If the reset fails, the peak is that since the start.
    [[maybe_unused]] auto const read = pread(status_.number(), status.data(), status.size() - 1, 0);
    [[maybe_unused]] auto const written = write(reset_.number(), "5", 1);
    last_reading_ = coarse_seconds();
    held_mb_ = megabytes_in(status.data(), "VmRSS:");
    return megabytes_in(status.data(), "VmHWM:");
}

}  // namespace epitome::experiments
