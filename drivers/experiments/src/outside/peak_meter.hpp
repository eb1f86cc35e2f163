#pragma once

#include <string>

#include "system/system.hpp"

namespace epitome::experiments {

/// The most memory that a process holds while it runs a method.
///
/// Linux keeps that peak, and lets it be reset. To read it takes longer than a small task does, so
/// it is read at most every few milliseconds, or after a method that took one. A shorter method
/// cannot have touched much, and gets what the process held at the last reading.
class PeakMeter {
public:
    /// `process` is its name in /proc.
    explicit PeakMeter(std::string const& process);

    void start();

    /// In MB; NaN if the system does not tell. `seconds` is how long the method took.
    [[nodiscard]] double stop(double seconds);

private:
    [[nodiscard]] bool is_due() const;
    double read_and_reset();

    Descriptor status_;
    Descriptor reset_;
    double last_reading_ = 0;
    double held_mb_ = 0;
};

}  // namespace epitome::experiments
