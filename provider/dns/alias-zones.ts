// The hosted zone ids that AWS publishes for alias targets (AWS General Reference, "Service endpoints and quotas"),
// as collected by external-dns v0.22, terraform-provider-aws and the AWS CDK. An id on which they disagree is left out.
// AWS offers no call that lists them, so a new region is a new line here.

export interface RegionZones {
  /** Classic and Application Load Balancers. */
  readonly elb?: string;
  /** Network Load Balancers. */
  readonly nlb?: string;
  /** VPC interface endpoints. */
  readonly vpce?: string;
  /** Regional API Gateway domains. */
  readonly api?: string;
}

export const CLOUDFRONT_ZONE = "Z2FDTNDATAQYW2";
export const GLOBAL_ACCELERATOR_ZONE = "Z2BJ6XQ5FK7U4H";

// prettier-ignore
export const REGION_ZONES: Readonly<Record<string, RegionZones>> = {
  "af-south-1": { elb: "Z268VQBMOI5EKX", nlb: "Z203XCE67M25HM", vpce: "Z09302161J80N9A7UTP7U", api: "Z2DHW2332DAMTN" },
  "ap-east-1": { elb: "Z3DQVH9N71FHZ0", nlb: "Z12Y7K3UBGUAD1", vpce: "Z2LIHJ7PKBEMWN", api: "Z3FD1VL90ND7K5" },
  "ap-east-2": { elb: "Z02789141MW7T1WBU19PO", nlb: "Z09176273OC2HWIAUNYW", vpce: "Z09379811HWP0POAUWVN3", api: "Z02909591O7FG9Q56HWB1" },
  "ap-northeast-1": { elb: "Z14GRHDCWA56QT", nlb: "Z31USIVHYNEOWT", vpce: "Z2E726K9Y6RL4W", api: "Z1YSHQZHG15GKL" },
  "ap-northeast-2": { elb: "ZWKZPGTI48KDX", nlb: "ZIBE1TIR4HY56", vpce: "Z27UANNT0PRK1T", api: "Z20JF4UZKIW1U8" },
  "ap-northeast-3": { elb: "Z5LXEXXYW11ES", nlb: "Z1GWIQ4HH19I5X", vpce: "Z376B5OMM2JZL2" },
  "ap-south-1": { elb: "ZP97RAFLXTNZK", nlb: "ZVDDRBQ08TROA", vpce: "Z2KVTB3ZLFM7JR", api: "Z3VO1THU9YC4UR" },
  "ap-south-2": { elb: "Z0173938T07WNTVAEPZN", nlb: "Z0711778386UTO08407HT", vpce: "Z0952991RWSF5AHIQDIY" },
  "ap-southeast-1": { elb: "Z1LMS91P8CMLE5", nlb: "ZKVM4W9LS7TM", vpce: "Z18LLCSTV4NVNL", api: "ZL327KTPIQFUL" },
  "ap-southeast-2": { elb: "Z1GM3OXH4ZPM65", nlb: "ZCT6FZBF4DROD", vpce: "ZDK2GCRPAFKGO", api: "Z2RPCDW04V8134" },
  "ap-southeast-3": { elb: "Z08888821HLRG5A9ZRTER", nlb: "Z01971771FYVNCOVWJU1G", vpce: "Z03881013RZ9BYYZO8N5W" },
  "ap-southeast-4": { elb: "Z09517862IB2WZLPXG76F", nlb: "Z01156963G8MIIL7X90IV", vpce: "Z07508191CO1RNBX3X3AU" },
  "ap-southeast-5": { elb: "Z06010284QMVVW7WO5J", nlb: "Z026317210H9ACVTRO6FB" },
  "ap-southeast-6": { elb: "Z023301818UFJ50CIO0MV", nlb: "Z01392953RKV2Q3RBP0KU" },
  "ap-southeast-7": { elb: "Z0390008CMBRTHFGWBCB", nlb: "Z054363131YWATEMWRG5L" },
  "ca-central-1": { elb: "ZQSVJUPU6J1EY", nlb: "Z2EPGBW3API2WT", vpce: "ZRCXCF510Y6P9", api: "Z19DQILCV0OWEC" },
  "ca-west-1": { elb: "Z06473681N0SF6OS049SD", nlb: "Z02754302KBB00W2LKWZ9" },
  "cn-north-1": { elb: "Z1GDH35T77C1KE", nlb: "Z3QFB96KMJ7ED6" },
  "cn-northwest-1": { elb: "ZM7IZAIOVVDZF", nlb: "ZQEIKTCZ8352D" },
  "eu-central-1": { elb: "Z215JYRZR1TBD5", nlb: "Z3F0SRJ5LGBH90", vpce: "Z273ZU8SZ5RJPC", api: "Z1U9ULNL0V5AJ3" },
  "eu-central-2": { elb: "Z06391101F2ZOEP8P5EB3", nlb: "Z02239872DOALSIDCX66S", vpce: "Z045369019J4FUQ4S272E" },
  "eu-north-1": { elb: "Z23TAZ6LKFMNIO", nlb: "Z1UDT6IFJ4EJM", vpce: "Z3OWWK6JFDEDGC", api: "Z3UWIKFBOOGXPP" },
  "eu-south-1": { elb: "Z3ULH7SSC9OV64", nlb: "Z23146JA1KNAFP", vpce: "Z2A5FDNRLY7KZG", api: "Z3BT4WSQ9TDYZV" },
  "eu-south-2": { elb: "Z0956581394HF5D5LXGAP", nlb: "Z1011216NVTVYADP1SSV", vpce: "Z014396544HENR57XQCJ", api: "Z02499852UI5HEQ5JVWX3" },
  "eu-west-1": { elb: "Z32O12XQLNTSW2", nlb: "Z2IFOLAFXWLO4F", vpce: "Z38GZ743OKFT7T", api: "ZLY8HYME6SFDD" },
  "eu-west-2": { elb: "ZHURV8PSTC4K8", nlb: "ZD4D7Y8KGAS4G", vpce: "Z7K1066E3PUKB", api: "ZJ5UAJN8Y3Z2Q" },
  "eu-west-3": { elb: "Z3Q77PNBQS71R4", nlb: "Z1CMS0P5QUZ6D5", vpce: "Z1DWHTMFP0WECP", api: "Z3KY65QIEKYHQQ" },
  "il-central-1": { elb: "Z09170902867EHPV2DABU", nlb: "Z0313266YDI6ZRHTGQY4" },
  "me-central-1": { elb: "Z08230872XQRWHG2XF6I", nlb: "Z00282643NTTLPANJJG2P", vpce: "Z07122992YCEUCB9A9570", api: "Z08780021BKYYY8U0YHTV" },
  "me-south-1": { elb: "ZS929ML54UICD", nlb: "Z3QSRYVP46NYYV", vpce: "Z3B95P3VBGEQGY", api: "Z20ZBPC0SS8806" },
  "mx-central-1": { elb: "Z023552324OKD1BB28BH5", nlb: "Z02031231H3ID6HYJ9A7U" },
  "sa-east-1": { elb: "Z2P70J7HTTTPLU", nlb: "ZTK26PT1VY4CU", vpce: "Z2LXUWEVLCVZIB", api: "ZCMLWB8V5SYIT" },
  "us-east-1": { elb: "Z35SXDOTRQ7X7K", nlb: "Z26RNL4JYFTOTI", vpce: "Z7HUB22UULQXV", api: "Z1UJRXOUMOOFQ8" },
  "us-east-2": { elb: "Z3AADJGX6KTTL2", nlb: "ZLMOA37VPKANP", vpce: "ZC8PG0KIFKBRI", api: "ZOJJZC49E0EPZ" },
  "us-gov-east-1": { elb: "Z166TLBEWOO7G0", nlb: "Z1ZSMQQ6Q24QQ8", vpce: "Z2MU5TEIGO9WXB", api: "Z3SE9ATJYCRCZJ" },
  "us-gov-west-1": { elb: "Z33AYJ8TM3BH4J", nlb: "ZMG1MZ2THAWF1", vpce: "Z12529ZODG2B6H", api: "Z1K6XKP9SAGWDV" },
  "us-west-1": { elb: "Z368ELLRRE2KJ0", nlb: "Z24FKFUX50B4VW", vpce: "Z12I86A8N7VCZO", api: "Z2MUQ32089INYE" },
  "us-west-2": { elb: "Z1H1FL5HABSF5", nlb: "Z18D5FSROUN65G", vpce: "Z1YSA3EXCYUU9Z", api: "Z2OJLYMUO9EFXC" },
};

/** Older versions publish these targets as CNAMEs: see `cnameGroupConflict`. */
export interface HostingZones {
  /** S3 website endpoints. */
  readonly s3?: string;
  readonly beanstalk?: string;
  readonly appRunner?: string;
  /** Regional API Gateway domains, in the regions for which `REGION_ZONES` has none. */
  readonly api?: string;
}

// prettier-ignore
export const HOSTING_ZONES: Readonly<Record<string, HostingZones>> = {
  "af-south-1": { beanstalk: "Z1EI3BVKMKK4AM" },
  "ap-east-1": { s3: "ZNB98KWMFR0R6", beanstalk: "ZPWYUBWRU171A" },
  "ap-east-2": { s3: "Z064739330DAH7WJVOO93" },
  "ap-northeast-1": { s3: "Z2M4EHUR26P7ZW", beanstalk: "Z1R25G3KIG2GBW", appRunner: "Z08491812XW6IPYLR6CCA" },
  "ap-northeast-2": { s3: "Z3W03O7B5YMIYP", beanstalk: "Z3JE5OI70TWKCP" },
  "ap-northeast-3": { s3: "Z2YQB5RD63NC85", beanstalk: "ZNE5GEY1TIAGY", api: "Z22ILHG95FLSZ2" },
  "ap-south-1": { s3: "Z11RGJOFQNVJUP", beanstalk: "Z18NTBI3Y7N9TZ", appRunner: "Z00855883LBHKTIC4ODF2" },
  "ap-south-2": { s3: "Z02976202B4EZMXIPMXF7", beanstalk: "Z10223522IBWPBF2C2FJS", api: "Z0853509Q1135NJ66RUH" },
  "ap-southeast-1": { s3: "Z3O0J2DXBE1FTB", beanstalk: "Z16FZ9L249IFLT", appRunner: "Z09819469CZ3KQ8PWMCL" },
  "ap-southeast-2": { s3: "Z1WCIGYICN2BYD", beanstalk: "Z2PCDNR3VC2G1N", appRunner: "Z03657752RA8799S0TI5I" },
  "ap-southeast-3": { s3: "Z01846753K324LI26A3VV", beanstalk: "Z05913172VM7EAZB40TA8", api: "Z10132843TYUYSLUG4HA3" },
  "ap-southeast-4": { s3: "Z0312387243XT5FE14WFO", beanstalk: "Z0666869LC74UHAO5YE4", api: "Z092189423Y7RJK61311D" },
  "ap-southeast-5": { s3: "Z08660063OXLMA7F1FJHU", beanstalk: "Z01812971H0QCYWSL7WOH", api: "Z0314042F0KBUTZ3X5HF" },
  "ap-southeast-6": { s3: "Z05686083R66JX5C163TC", beanstalk: "Z01144401H1NECCLJDD4D" },
  "ap-southeast-7": { s3: "Z0031014GXUMRZG6I14G", beanstalk: "Z08384933QM5LSQCVMNZM", api: "Z048508712PZLK5NKG8R0" },
  "ca-central-1": { s3: "Z1QDHH18159H29", beanstalk: "ZJFCZL7SSZB5I" },
  "ca-west-1": { s3: "Z03565811Z33SLEZTHOUL", beanstalk: "Z1021028356Y0CYS11DQI", api: "Z04745493436AWVTG1OQY" },
  "cn-north-1": { s3: "Z5CN8UMXT92WN" },
  "cn-northwest-1": { s3: "Z282HJ1KT0DH03" },
  "eu-central-1": { s3: "Z21DNDUVLTQW6Q", beanstalk: "Z1FRNW7UH4DEZJ", appRunner: "Z0334911C2FDI2Q9M4FZ" },
  "eu-central-2": { s3: "Z030506016YDQGETNASS", beanstalk: "Z00227012FSHBMZNNSJJI", api: "Z09222482MK253X48U76H" },
  "eu-north-1": { s3: "Z3BAZG2TWCNX0D", beanstalk: "Z23GO28BZ5AETM" },
  "eu-south-1": { beanstalk: "Z10VDYYOA2JFKM" },
  "eu-south-2": { s3: "Z0081959F7139GRJC19J", beanstalk: "Z0243492AO4B9S3KI68O" },
  "eu-west-1": { s3: "Z1BKCTXD74EZPE", beanstalk: "Z2NYPWQ7DFZAZH", appRunner: "Z087551914Z2PCAU0QHMW" },
  "eu-west-2": { s3: "Z3GKZC51ZF0DB4", beanstalk: "Z1GKAAAUGATPF1", appRunner: "Z098228427VC6B3IX76ON" },
  "eu-west-3": { s3: "Z3R1K369G5AVDG", beanstalk: "Z5WN6GAYWG5OB", appRunner: "Z087117439MBKHYM69QS6" },
  "il-central-1": { s3: "Z09640613K4A3MN55U7GU", beanstalk: "Z02941091PERNCB1MI5H7", api: "Z07264553HBI44N5X2CKP" },
  "me-central-1": { s3: "Z06143092I8HRXZRUZROF", beanstalk: "Z0650511N84AAKGW7QUK" },
  "me-south-1": { s3: "Z1MPMWCPA7YB62", beanstalk: "Z2BBTEKR2I36N2" },
  "mx-central-1": { s3: "Z057606446ZNVQJJ8WOP", api: "Z00020171WIGL5M88SHRM" },
  "sa-east-1": { s3: "Z7KQH4QJS55SO", beanstalk: "Z10X7K2B4QSOFV" },
  "us-east-1": { s3: "Z3AQBSTGFYJSTF", beanstalk: "Z117KPS5GTRQ2G", appRunner: "Z01915732ZBZKC8D32TPT" },
  "us-east-2": { s3: "Z2O1EMRO9K5GLX", beanstalk: "Z14LCN19Q5QHIC", appRunner: "Z0224347AD7KVHMLOX31" },
  "us-gov-east-1": { s3: "Z2NIFVYYW2VKV1", beanstalk: "Z35TSARG0EJ4VU" },
  "us-gov-west-1": { s3: "Z31GFT0UA1I2HV", beanstalk: "Z4KAURWC4UUUG" },
  "us-west-1": { s3: "Z2F56UZL2M1ACD", beanstalk: "Z1LQECGX5PH1X" },
  "us-west-2": { s3: "Z3BJ6K6RIION7M", beanstalk: "Z38NKT9BP95V3O", appRunner: "Z02243383FTQ64HJ5772Q" },
};

/** The regions whose S3 website endpoint is `s3-website-<region>`. The others have a dot there. */
// prettier-ignore
export const S3_DASH_REGIONS: readonly string[] = [
  "ap-northeast-1", "ap-southeast-1", "ap-southeast-2", "eu-west-1", "sa-east-1", "us-east-1", "us-gov-west-1", "us-west-1", "us-west-2",
];
