variable "vpc_cidr" {
  default = "10.20.0.0/16"
}

variable "zones" {
  default = ["eu-west-1a", "eu-west-1b"]
}
