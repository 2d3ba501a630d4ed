#ifndef SHIPCAP_TEXT_LOG_H
#define SHIPCAP_TEXT_LOG_H

#include "shipcap_capture.h"

// The bytes that shipcap_capture_write_log writes for one frame.
uint64_t shipcap_log_size(const shipcap_capture *capture, size_t frame);

#endif
