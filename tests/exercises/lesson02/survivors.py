SURVIVORS = {
    "02-voucher-graph": {
        "ask: 'voucher' -> 'voucherX'": "The payload shows the code under any label.",
    },
}
